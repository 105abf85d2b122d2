"""The trained weights. They ship in this folder, and `python -m training` rebuilds them."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from annotator.scheme import InputError

SHIPPED = Path(__file__).parent
SOURCES = "sources.json"  # The title of each novel that they were trained on, by its fingerprint.
_folder = ContextVar("weights", default=Path(os.environ.get("QUOTH_WEIGHTS") or SHIPPED))


def folder() -> Path:
    """Where the weights in use lie."""
    return _folder.get()


@contextmanager
def using(other: Path) -> Iterator[None]:
    """Suggest with the weights of another folder, as cross-validation does."""
    token = _folder.set(other)
    try:
        yield
    finally:
        _folder.reset(token)


def fingerprint(text: str) -> str:
    return hashlib.sha256(_letters(text).encode()).hexdigest()[:16]


def was_trained_on(text: str, title: str) -> bool:
    """The title counts too, since another edition of a novel is no fairer a test."""
    if not (folder() / SOURCES).is_file():
        raise InputError(f"{folder()} holds no trained weights.")
    sources: dict[str, str] = json.loads((folder() / SOURCES).read_bytes())
    return fingerprint(text) in sources or any(
        _letters(known) in _letters(title) for known in sources.values() if known
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
