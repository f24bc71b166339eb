"""Trading exactness for speed while torch trains."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

# Such products are compiled for each shape, and two caches keep 1,024 of them: a gigabyte, as batches vary.
for _cache in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "64")


@contextmanager
def fast_products() -> Iterator[None]:
    """Let torch multiply in 16 bits on processors that can, which is several times faster for wide layers."""
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)
