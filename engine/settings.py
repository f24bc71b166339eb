"""Typed settings. Each part of the program declares its own section, stored as one small JSON file."""

from pathlib import Path
from typing import ClassVar, Self

import msgspec

from sidecite.engine.database import refuse_newer
from sidecite.engine.errors import StorageError
from sidecite.engine.files import make_folder, write_bytes
from sidecite.engine.home import home

FORMAT = 1


class _Stored(msgspec.Struct):
    format: int
    values: msgspec.Raw


class Section(msgspec.Struct, omit_defaults=True):
    """Subclass with a `name` and fields that all have defaults."""

    name: ClassVar[str]

    @classmethod
    def load(cls) -> Self:
        path = cls._path()
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=_Stored)
            refuse_newer(path, stored.format, FORMAT)
            return msgspec.json.decode(stored.values, type=cls)
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except (OSError, msgspec.DecodeError) as error:
            raise StorageError(
                f"Cannot read {path} ({error}); delete it to go back to the defaults."
            ) from error

    def save(self) -> None:
        make_folder(self._path().parent)
        write_bytes(
            self._path(), msgspec.json.format(msgspec.json.encode({"format": FORMAT, "values": self}))
        )

    @classmethod
    def _path(cls) -> Path:
        return home() / "settings" / f"{cls.name}.json"
