import pytest

from tests.support.zotero import zotero_server  # noqa: F401


@pytest.fixture(autouse=True)
def server(zotero_server):  # noqa: F811
    return zotero_server
