from tests.support.openalex import openalex  # noqa: F401
