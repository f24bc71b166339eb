"""How a long job talks to whoever started it."""


class Progress:
    """Silent by default; front ends subclass it. Either method may raise `CancelledError` to stop the job."""

    def report(self, stage: str, fraction: float | None = None) -> None:
        """Say what is being done and, where it is known, how much of that stage is finished."""

    def warn(self, message: str) -> None:
        """Report a problem that the job survives, such as one broken record."""


SILENT = Progress()
