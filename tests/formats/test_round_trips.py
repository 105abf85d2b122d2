import csv
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from lxml import html
from msgspec.structs import replace

from annotator import formats
from annotator.scheme import Provenance
from tests import story
from tests.layers import books


def read_back(files):
    return formats.read_files(formats.File(f"novel/{name}", data) for name, data in files.items()).book


@pytest.mark.parametrize("format", ["pdnc", "json", "tei"])
@given(books())
def test_a_two_way_format_loses_nothing_and_exports_the_same_again(format, book):
    files = formats.write(book, format)
    again = read_back(files)
    assert (again.text, again.annotations) == (book.text, book.annotations)
    assert formats.write(again, format) == files


def test_quoths_json_keeps_provenance_notes_and_metadata():
    answers = story.with_changes(
        story.ANSWERS, q1={"provenance": Provenance("decided", ("lead",), 2), "note": "Hm"}
    )
    book = replace(story.BOOK, annotations=answers, metadata={"Genre": "Story"})
    assert read_back(formats.write(book, "json")) == book


@given(books())
def test_no_cell_runs_as_a_formula(book):
    tables = (data for name, data in formats.write_corpus({"=x": book}).items() if name.endswith(".csv"))
    cells = [cell for data in tables for row in csv.reader(io.StringIO(data.decode())) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    workbook = openpyxl.load_workbook(io.BytesIO(formats.write(book, "xlsx")["quotations.xlsx"]))
    assert "f" not in {cell.data_type for sheet in workbook for row in sheet for cell in row}
    assert [row[0].value for row in workbook["Characters"]][1:] == [
        c.name for c in book.annotations.characters
    ]


@given(books())
def test_the_one_way_formats_give_the_text_at_their_offsets(book):
    lines = formats.write(book, "jsonl")["quotations.jsonl"]
    assert len(pd.read_json(io.BytesIO(lines), lines=True)) == len(book.annotations.quotations)
    for row in map(json.loads, lines.splitlines()):
        assert row["text"] == " ".join(book.text[start:end] for start, end in row["parts"])
    for line in formats.write(book, "brat")["novel.ann"].decode().splitlines():
        if line.startswith("T"):
            _, place, words = line.split("\t")
            fragments = (map(int, fragment.split()) for fragment in place.split(" ", 1)[1].split(";"))
            assert words == " ".join(book.text[start:end] for start, end in fragments)
    page = html.fromstring(formats.write(book, "html")["novel.html"].decode())
    assert not page.xpath("//i | //only | //script")
    assert "".join(page.xpath("//main//text()[not(ancestor::small)]")).split() == book.text.split()
