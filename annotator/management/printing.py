"""Figures and tables for a terminal."""

from collections.abc import Sequence


def figure(value: float | None, undefined: str = "undefined") -> str:
    return undefined if value is None else f"{value:.3f}"


def table(rows: Sequence[Sequence[object]]) -> str:
    """The first column is set left and the others right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ([label.ljust(first), *map(str.rjust, rest, widths)] for label, *rest in cells)
    return "".join("  ".join(line).rstrip() + "\n" for line in lines)
