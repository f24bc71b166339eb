import pytest

from tests.support.openalex import openalex  # noqa: F401


@pytest.fixture(autouse=True)
def _never_the_real_service(openalex):  # noqa: F811
    pass
