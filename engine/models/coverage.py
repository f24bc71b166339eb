"""Whether a request lies in a collection's field at all. Outside it, any ranking is nonsense."""

from sidecite.engine.models.blend.evidence import Views
from sidecite.engine.models.dataset import Request


def covers(views: Views, request: Request) -> bool:
    return bool(len(request.known) or (request.title >= 0).any() or request.record is not None)
