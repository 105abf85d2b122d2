"""PDNC's list cells, which are Python literals."""

import ast
import warnings
from typing import Any, TypeVar

import msgspec

from annotator.formats import limits
from annotator.formats.tables import Row

T = TypeVar("T")

_MISSING = ("", "nan", "none", "null", "na", "n/a", "#n/a")


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def read_list(row: Row, column: str, shape: type[list[T]], example: str) -> list[T]:
    cell = row[column]
    if is_missing(cell):
        return []
    # The parser takes hundreds of bytes for each token, and no list needs many beyond its commas.
    if len(cell) > limits.LIST_ITEMS * 20 or cell.count(",") > limits.LIST_ITEMS:
        raise row.error(f"{column} is too long: a cell holds up to {limits.LIST_ITEMS:,} items.")
    try:
        return msgspec.convert(_parse(cell), shape)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        cause = (
            "is nested too deep"
            if "[[[[[" in cell.replace(" ", "")
            else f"should be a list such as {example}"
        )
        raise row.error(f"{column} {cause}, but reads “{cell[:60]}”.") from error


def _parse(cell: str) -> Any:
    if "'" not in cell:  # Lists of offsets are JSON too, which parses far faster.
        try:
            return msgspec.json.decode(cell)
        except msgspec.DecodeError:
            pass
    with warnings.catch_warnings(action="ignore"):  # A stray backslash is only a warning.
        value = ast.literal_eval(cell)
    return sorted(value) if isinstance(value, set) else value
