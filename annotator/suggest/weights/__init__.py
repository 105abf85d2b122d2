"""The trained weights. They ship in this folder, and `python -m training` rebuilds them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

SHIPPED = Path(__file__).parent

_folder = ContextVar("weights", default=SHIPPED)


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
