"""What a learner's code gets in place of a screen and a keyboard."""

import io
from typing import Any, NoReturn

from forest_kata.runner.calls import CrashKind

MAX_PRINTED_BYTES = 2000


class Refused(BaseException):
    """Raised in place of something that would never end. `except Exception` misses it."""

    def __init__(self, kind: CrashKind, detail: str = "") -> None:
        self.kind, self.detail = kind, detail


def refusing(kind: CrashKind, detail: str = "") -> Any:
    def refuse(*args: object, **keywords: object) -> NoReturn:
        raise Refused(kind, detail)

    return refuse


class NoInput(io.TextIOBase):
    read = readline = refusing("input")


class Printed(io.RawIOBase):
    """Keeps the start of what a call prints and drops the rest."""

    def __init__(self) -> None:
        self._kept, self.name = b"", "<stdout>"
        self.stream = io.TextIOWrapper(self, "utf-8", "replace", write_through=True)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        if len(self._kept) < MAX_PRINTED_BYTES:
            self._kept += bytes(data[: MAX_PRINTED_BYTES - len(self._kept)])
        return len(data)

    def take(self) -> str:
        kept, self._kept = self._kept, b""
        return kept.decode(errors="replace").replace("\r\n", "\n")
