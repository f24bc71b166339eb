"""The blend: signals put candidates forward and describe them, and a learned ranker orders them."""

from sidecite.engine.models.blend.algorithm import Blend

__all__ = ["Blend"]
