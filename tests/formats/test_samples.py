"""Files that other people and other programs made."""

import pytest

from annotator import formats
from annotator.analysis.scoring import score
from annotator.analysis.statistics import counts
from tests.corpus import DATA, PDNC, TEXTS

pytestmark = pytest.mark.corpus


@pytest.mark.parametrize(
    ("name", "title", "language", "chapters"),
    [
        ("pride-and-prejudice.txt", "Pride and Prejudice", "en", 61),
        ("pride-and-prejudice.html", "Pride and Prejudice", "en", 61),
        ("alice.epub", "Alice's Adventures in Wonderland", "en", 12),
        ("wuthering-heights.txt", "Wuthering Heights", "en", 34),
        ("david-copperfield.txt", "David Copperfield", "en", 64),
        ("tour-du-monde.txt", "Le Tour du Monde en 80 Jours", "fr", 37),
    ],
)
def test_a_novel_gives_its_title_language_and_chapters(name, title, language, chapters):
    book = formats.read(TEXTS / name).book
    assert (book.title.casefold(), book.language) == (title.casefold(), language)
    assert chapters <= len(book.chapters) <= chapters + 2
    assert "Gutenberg" not in book.text


def test_daisy_miller_has_the_papers_counts():
    found = counts(formats.read(PDNC / "DaisyMiller").book)
    assert (found.parts, found.quotations, found.characters, found.mentions) == (725, 550, 10, 1021)


@pytest.mark.parametrize(
    ("path", "speaker"), [("booknlp/DaisyMiller", 0.5), ("gutentag/DaisyMiller.xml", 0.5)]
)
def test_a_programs_output_is_carried_over_to_golds_edition(path, speaker):
    gold, output = formats.read(PDNC / "DaisyMiller").book, formats.read(DATA / path)
    moved = formats.transfer(output.book, gold.text, path, output.report)
    figures = score(gold.text, gold.annotations, moved.annotations).figures()
    assert output.role == "draft"
    assert figures["span_f1"] > 0.9
    assert figures["speaker"] > speaker


@pytest.mark.parametrize(("folder", "novels"), [("litbank", 5), ("quoteli", 2)])
def test_other_corpora_give_speakers_and_spans_without_marks(folder, novels):
    books = [reading.book for reading in formats.read_all(DATA / folder)]
    assert len(books) == novels
    for book in books:
        quotations = book.annotations.quotations
        assert sum(q.speaker is not None for q in quotations) > 0.9 * len(quotations) > 0
        assert sum(q.span.of(book.text)[0] in '"“‘' for q in quotations) < 0.05 * len(quotations)
