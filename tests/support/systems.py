"""Imitations of how other systems' file systems differ from Linux's."""

import io
import os
from pathlib import Path


def ignore_case(patch, root):
    """Below `root`, find a file under any case of its name, as Windows and macOS do."""
    listdir, rename = os.listdir, os.rename

    def stored(path):
        if not isinstance(path, str | Path) or not Path(path).is_relative_to(root):
            return path
        found = root
        for part in Path(path).relative_to(root).parts:
            names = listdir(found) if os.access(f"{found}/", os.R_OK) else []
            found /= next((name for name in names if name.casefold() == part.casefold()), part)
        return found

    def lenient(function):
        return lambda path, *args, **options: function(stored(path), *args, **options)

    for name in ("stat", "lstat", "open", "mkdir", "rmdir", "unlink"):
        patch.setattr(os, name, lenient(getattr(os, name)))
    patch.setattr(io, "open", lenient(io.open))
    patch.setattr(os, "rename", lambda a, b: rename(stored(a), b if stored(a) == stored(b) else stored(b)))


def keep_in_use(patch, folder):
    """Refuse to delete the files in `folder` or to move a folder above them, as Windows does while open."""
    files = {path.stat().st_ino for path in folder.rglob("*")}
    unlink, rename = os.unlink, os.rename

    def guarded_unlink(path, *, dir_fd=None):
        if os.stat(path, dir_fd=dir_fd).st_ino in files:
            raise PermissionError(13, "Access is denied")
        unlink(path, dir_fd=dir_fd)

    def guarded_rename(old, new):
        if folder.is_relative_to(old):
            raise PermissionError(13, "Access is denied")
        rename(old, new)

    patch.setattr(os, "unlink", guarded_unlink)
    patch.setattr(os, "rename", guarded_rename)
