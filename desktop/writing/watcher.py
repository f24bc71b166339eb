"""Notice when the files of a paper are saved."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

QUIET_MS = 250  # a save can take several writes


class Watcher(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stamps: dict[Path, tuple[int, ...]] = {}
        self._watcher = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._timer.timeout.connect(self._compare)
        self._watcher.fileChanged.connect(self._stir)
        self._watcher.directoryChanged.connect(self._stir)

    def watch(self, paths: Iterable[Path]) -> None:
        """Watch these files instead. A change that has yet to be told is not forgotten."""
        self._stamps = {path: self._stamps.get(path) or _stamp(path) for path in paths}
        self._subscribe()

    def catch_up(self) -> None:
        """Tell of no change up to now, since the files are about to be read anyway."""
        self._stamps = {path: _stamp(path) for path in self._stamps}

    def _stir(self) -> None:
        if not self._timer.isActive():  # Restarting it would let a busy folder put the news off for ever.
            self._timer.start()

    def _subscribe(self) -> None:
        # Editors save by replacing the file, which ends its watch; the folder's watch sees the new one.
        files = [path.resolve() for path in self._stamps]
        wanted = {str(path) for path in (*files, *(file.parent for file in files)) if path.exists()}
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        if wanted:
            self._watcher.addPaths(list(wanted))

    def _compare(self) -> None:
        self._subscribe()
        before = self._stamps
        self.catch_up()
        if before != self._stamps:
            self.changed.emit()


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino
