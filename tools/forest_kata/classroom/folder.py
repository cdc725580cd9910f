"""The folder of results: grades saved as they finish, and exports that overwrite nobody's edits."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from forest_kata.classroom.submissions import Work
from forest_kata.errors import KataError

FORMAT = 1
Record = dict[str, Any]


def choose_folder(paths: Sequence[Path], out: Path | None) -> Path:
    """By default each download has a folder of its own under grades/. It is never in an input."""
    inputs = [path.resolve() for path in paths]
    name = inputs[0].stem if len(inputs) == 1 else inputs[0].parent.name
    choices = [out] if out else [base / "grades" / name for base in (Path(), *Path.cwd().parents)]
    for choice in choices:
        if not any(choice.resolve().is_relative_to(path) for path in inputs):
            return out or _claim(choice, sorted(map(str, inputs)))
    raise KataError("The results cannot go inside the submissions. Give --out another folder.")


def _claim(wanted: Path, inputs: list[str]) -> Path:
    """Two sections' downloads often share a name, and must not share a gradebook."""
    for number in itertools.count(1):
        folder = wanted.with_name(f"{wanted.name}-{number}") if number > 1 else wanted
        claim = folder / ".saved" / "inputs.json"
        if not claim.exists():
            claim.parent.mkdir(parents=True, exist_ok=True)
            claim.write_text(json.dumps(inputs))
        if claim.read_text() == json.dumps(inputs):
            break
    return folder


class ResultsFolder:
    def __init__(self, path: Path, terms_digest: str) -> None:
        self.path = path
        self._terms_digest = terms_digest
        self._saved = path / ".saved"
        self._saved.mkdir(parents=True, exist_ok=True)

    def recall(self, work: Work) -> Record | None:
        return _read(self._file_of(work))

    def save(self, work: Work, record: Record) -> None:
        self._store(self._file_of(work), record)

    def export(self, files: Iterable[tuple[str, bytes]]) -> list[Path]:
        """Replace the last run's files. Any that someone has edited is kept, and returned."""
        manifest = self._saved / "exported.json"
        before, now, kept = _read(manifest) or {}, {}, []
        for name, content in files:
            now[name] = _digest(content)
            kept += _set_aside(self.path / name, (before.get(name), now[name]))
            self._write(self.path / name, content)
        for name in before.keys() - now.keys():
            file = self.path / name
            if file.is_file() and _digest(file.read_bytes()) == before[name]:
                file.unlink()
        self._store(manifest, now)
        return kept

    def _file_of(self, work: Work) -> Path:
        return self._saved / f"{_digest(ascii((self._terms_digest, work)).encode())}.json"

    def _store(self, file: Path, content: Record) -> None:
        self._write(file, json.dumps({"format": FORMAT, "content": content}).encode())

    def _write(self, file: Path, content: bytes) -> None:
        """All or nothing, so that a kill leaves no half of a file."""
        draft = self._saved / f"draft-{os.getpid()}"
        draft.write_bytes(content)
        file.parent.mkdir(exist_ok=True)
        draft.replace(file)


def _read(file: Path) -> Record | None:
    with suppress(OSError, ValueError, KeyError, TypeError):  # damaged: do the work again
        stored = json.loads(file.read_bytes())
        return dict(stored["content"]) if stored["format"] == FORMAT else None
    return None


def _set_aside(file: Path, ours: tuple[str | None, ...]) -> list[Path]:
    if not file.is_file() or _digest(file.read_bytes()) in ours:
        return []
    names = (file.with_stem(f"{file.stem}.edited-{n}") for n in itertools.count(1))
    return [file.rename(next(name for name in names if not name.exists()))]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
