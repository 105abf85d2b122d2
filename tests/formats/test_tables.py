import csv
import io

import pytest
from msgspec.structs import replace

from annotator import formats
from annotator.formats import File
from annotator.scheme import InputError
from tests import story

FIRST = str([list(story.ANSWERS.quotations[0].span)]).encode()
CLEAN = formats.write(replace(story.BOOK, annotations=story.ANSWERS))


def read(**changed):
    files = CLEAN | {f"{name}.csv": data for name, data in changed.items()}
    return formats.read_files(File(f"Key/{name}", data) for name, data in files.items())


def through_a_spreadsheet(data):
    header, *rows = (row[::-1] for row in csv.reader(io.StringIO(data.decode())))
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows(
        [["My table"], [], [name.upper() for name in header], *rows, [""] * len(header)]
    )
    return saved.getvalue().encode("utf-8-sig")


def test_tables_that_went_through_a_spreadsheet_read_like_clean_ones():
    saved = {
        name: through_a_spreadsheet(CLEAN[f"{name}.csv"]) for name in ("quotation_info", "character_info")
    }
    assert read(**saved).book == read().book


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"speaker"', b'"who"', "row 1: the header has no column speaker"),
        (FIRST, b"[[81, 9999]]", "row 2: the offset 9999 is past the end"),
        (FIRST, b"[" * 5000 + b"]" * 5000, "row 2: quoteByteSpans"),
        (b'"Anaphoric"', b'"Vague"', "row 3: quoteType"),
    ],
    ids=range(4),
)
def test_a_bad_table_is_refused_by_file_row_and_cause(old, new, message):
    with pytest.raises(InputError, match=f"quotation_info.csv, {message}"):
        read(quotation_info=CLEAN["quotation_info.csv"].replace(old, new))


def test_aliases_are_resolved_and_a_missing_name_is_added_and_reported():
    table = (
        CLEAN["quotation_info.csv"].replace(b'"Captain Hale"', b'"Hale "').replace(b'"Nora",', b'"Norah",')
    )
    reading = read(quotation_info=table)
    names = {character.id: character.name for character in reading.book.annotations.characters}
    assert [names[q.speaker] for q in reading.book.annotations.quotations[:2]] == ["Captain Hale", "Norah"]
    assert "Norah" in "".join(reading.report.lines())


def test_a_character_list_as_a_person_keeps_it():
    table = "Cast list\n\nCharacter,Sex,Also known as\nCaptain Hale,male,Hale; the Captain\nNora,f,\n"
    (reading,) = formats.read_each([File("cast.csv", table.encode())])
    assert [(c.names, c.gender) for c in reading.book.annotations.characters] == [
        (("Captain Hale", "Hale", "the Captain"), "M"),
        (("Nora",), "F"),
    ]
