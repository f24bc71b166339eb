"""The one exception family. A message is a sentence that names what failed and the remedy."""


class SideciteError(Exception):
    """Something that the user can understand and put right."""


class InputError(SideciteError):
    """A file, name or query is missing, empty, malformed or past a limit."""


class StorageError(SideciteError):
    """Stored data cannot be read or written."""


class NewerFormatError(StorageError):
    """Stored data comes from a later release, and is left untouched."""


class CancelledError(SideciteError):
    """The user stopped a long job."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)
