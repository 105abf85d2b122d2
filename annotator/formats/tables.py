"""Tables in CSV and XLSX: read as people save them, and written so that no cell runs as a formula."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from annotator.formats import limits
from annotator.formats.files import File, open_zip
from annotator.scheme import InputError

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEADER_WITHIN = 30  # Rows. People put titles and notes above the header.
_XLSX_CELL = 32_767
# An apostrophe before such a cell makes it text. One that already has apostrophes there gets one more,
# so that reading can always take exactly one away.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NOT_IN_XLSX = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

csv.field_size_limit(limits.FILE_BYTES)


@dataclass(frozen=True)
class Row:
    file: str
    number: int  # As a spreadsheet counts: the first row of the file is 1.
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}, row {self.number}: {cause}")


def write_csv(rows: Rows) -> bytes:
    out = io.StringIO()
    # Quoting all text keeps a cell whole in a spreadsheet that expects semicolons or tabs.
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow([f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row])
    return out.getvalue().encode()


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """A workbook whose sheets each begin with a header row."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    bold, wrapped = Font(bold=True), Alignment(wrap_text=True, vertical="top")
    for title, content in sheets.items():
        rows = list(content)
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for at, column in enumerate(zip(*rows[:200], strict=False), 1):
            longest = max(len(str(cell or "")) for cell in column)
            sheet.column_dimensions[get_column_letter(at)].width = min(longest + 3, 60)
        for number, row in enumerate(rows):
            cells: list[object] = list(row)
            for at, value in enumerate(row):
                if not isinstance(value, str):
                    continue
                shown = _NOT_IN_XLSX.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
                cells[at] = shown = shown if len(shown) <= _XLSX_CELL else shown[: _XLSX_CELL - 1] + "…"
                if number == 0 or len(value) > 57 or value.startswith(("=", "#")):
                    cells[at] = cell = WriteOnlyCell(sheet, shown)
                    cell.data_type = "s"
                    if number == 0:
                        cell.font = bold
                    else:
                        cell.alignment = wrapped
            sheet.append(cells)
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()


def read_table(
    file: File, columns: Mapping[str, Sequence[str]], required: Sequence[str], *, repeats: str = ""
) -> list[Row]:
    """The rows under the header, without empty ones.

    `columns` gives each column's other spellings. Case, spaces, punctuation and order do not matter.
    The column `repeats` may stand several times ("Alias 1", "Alias 2"); its cells are joined as lines.
    """
    known = {_spelling(other): name for name, others in columns.items() for other in (name, *others)}

    def column(cell: str) -> str | None:
        spelling = _spelling(cell[:100])
        numbered = known.get(spelling.rstrip("0123456789")) == repeats
        return repeats if numbered else known.get(spelling)

    best: tuple[list[str | None], Iterator[list[str]], int] = ([], iter(()), 0)
    for grid in _grids(file):
        top = list(islice(grid, _HEADER_WITHIN))
        for at, cells in enumerate(top):
            header = [column(cell) for cell in cells[: limits.TABLE_COLUMNS]]
            if _fit(header, required) > _fit(best[0], required):
                best = header, _followed(top[at + 1 :], grid), at + 1
    header, below, header_row = best
    where = f"{file.name}, row {header_row}" if header else file.name
    if missing := [name for name in required if name not in header]:
        raise InputError(f"{where}: the header has no column {', '.join(missing)}.")
    if twice := [name for name in header if name and name != repeats and header.count(name) > 1]:
        raise InputError(f"{where}: the header has two columns for {twice[0]}. Remove one.")
    rows = []
    for number, cells in enumerate(below, header_row + 1):
        if number > limits.TABLE_ROWS:
            raise InputError(f"{file.name}: the table has over {limits.TABLE_ROWS:,} rows.")
        values: dict[str, str] = {}
        for name, cell in zip(header, cells, strict=False):
            if name and (value := cell.strip()):
                values[name] = f"{values[name]}\n{value}" if name in values else value
        row = Row(file.name, number, values)
        if file.suffix != ".xlsx" and any(map(str.strip, cells[len(header) :])):
            raise row.error(
                "it has more cells than the header. Put quotation marks around a cell with commas."
            )
        given = [name for name in required if name in values]
        repeats_header = bool(given) and all(column(values[name]) == name for name in given)
        if values and not repeats_header:
            rows.append(row)
    return rows


def _spelling(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def _fit(header: list[str | None], required: Sequence[str]) -> tuple[int, int]:
    return len(set(required).intersection(header)), len(set(header) - {None})


def _followed(first: list[list[str]], rest: Iterator[list[str]]) -> Iterator[list[str]]:
    yield from first
    yield from rest


def _grids(file: File) -> Iterator[Iterator[list[str]]]:
    """Each way to see the file as rows of cells: its sheets, or its text cut at each usual delimiter."""
    if file.suffix == ".xlsx":
        yield from _sheets(file)
        return
    text = file.text()
    for delimiter in ",;\t|":
        if delimiter == "," or delimiter in text[:10_000]:
            yield _records(file, text, delimiter)


def _records(file: File, text: str, delimiter: str) -> Iterator[list[str]]:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        yield [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in cells]


def _sheets(file: File) -> Iterator[Iterator[list[str]]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    damaged = InputError(f"{file.name}: the workbook is damaged. Save it again as XLSX or CSV.")

    def cells(rows: Iterable[Sequence[object]]) -> Iterator[list[str]]:
        try:
            for row in rows:
                yield ["" if value is None else unescape(str(value)) for value in row]
        except Exception as error:  # openpyxl lets every kind of error through.
            raise damaged from error

    with open_zip(file), warnings.catch_warnings(action="ignore"):
        try:
            workbook = load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        except Exception as error:
            raise damaged from error
    for sheet in workbook.worksheets:
        yield cells(sheet.iter_rows(max_col=limits.TABLE_COLUMNS, values_only=True))
