"""How cudnngen speaks to its user: one error type and one sink for the rest."""

import sys


class InputError(Exception):
    """Bad usage or input. The command line prints it and exits 2."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def with_hint(self, hint: str | None) -> "InputError":
        """The same error, with a further hint after its own."""
        hints = "\nhint: ".join(filter(None, (self.hint, hint)))
        return InputError(self.message, hints or None)

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message


def note(message: str) -> None:
    print(message, file=sys.stderr)


def warn(message: str) -> None:
    note(f"warning: {message}")
