import io
import textwrap

import docx
import pytest

from annotator import formats
from annotator.formats import File
from annotator.formats.chapters import find_chapters
from annotator.sample import STORY
from annotator.scheme import InputError
from annotator.scheme.paragraphs import find_paragraphs
from annotator.suggest import draft

TEXT = STORY.read_text(encoding="utf-8") + "\nZoë paid for the café — naïvely, à la française.\n"
PARAGRAPHS = [" ".join(paragraph.split()) for paragraph in TEXT.strip().split("\n\n")]
BODY = "It rained all that day, and nobody went out, so the house was very quiet indeed.\n" * 25


def read(name, data):
    return formats.read_files([File(name, data)]).book


def paragraphs(text):
    return [" ".join(span.of(text).split()) for span in find_paragraphs(text)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_and_line_end_gives_the_same_text(encoding, line_end):
    assert read("story.txt", TEXT.replace("\n", line_end).encode(encoding)).text == TEXT


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(PARAGRAPHS),
        "\n".join(
            textwrap.fill(paragraph, 66, initial_indent="    ", break_on_hyphens=False)
            for paragraph in PARAGRAPHS
        ),
        "\n \n".join(textwrap.fill(paragraph, 66, break_on_hyphens=False) for paragraph in PARAGRAPHS),
    ],
    ids=["one to a line", "indented", "spaces on the blank lines"],
)
def test_the_layout_of_paragraphs_makes_no_difference(text):
    def speeches(text):
        drafted = draft(text)
        names = {character.id: character.name for character in drafted.characters}
        return [(q.span.of(text).split(), names[q.speaker], q.type) for q in drafted.quotations]

    assert paragraphs(text) == PARAGRAPHS
    assert speeches(text) == speeches(TEXT)


@pytest.mark.parametrize(
    "headings",
    [
        ["CHAPTER I.", "CHAPTER II.", "CHAPTER III."],
        ["Chapter One", "Chapter Two", "Chapter Three"],
        ["I", "II", "III"],
        ["1", "2", "3"],
    ],
)
def test_chapters_are_found_and_the_contents_are_not_taken_for_them(headings):
    text = (
        "Contents\n\n"
        + "\n".join(headings)
        + "\n\n\n"
        + "".join(f"{heading}\n\n{BODY}\n\n" for heading in headings)
    )
    chapters = find_chapters(text)[-3:]
    assert [chapter.span.of(text).count("It rained") for chapter in chapters] == [25] * 3
    assert len(find_chapters(text)) <= 4


def test_the_gutenberg_wrapper_gives_the_facts_and_goes():
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK THE BELL ***"
    book = read(
        "1.txt",
        f"Title: The Bell\n\nAuthor: Anon\n\n{marker.format('START')}\n\n{TEXT}\n{marker.format('END')}\nTerms".encode(),
    )
    assert (book.title, book.author, book.text) == ("The Bell", "Anon", TEXT)


def page(*lines, kind="chapter"):
    body = "".join(
        f"<h2>{line}</h2>" if line.startswith("Chapter") else f'<p>{line}<span class="pagenum">[7]</span></p>'
        for line in lines
    )
    head = "<head><title/><style>p {}</style></head>"
    return f'<html>{head}<body><section epub:type="{kind}">{body}</section></body></html>'.encode()


def word_document():
    document, saved = docx.Document(), io.BytesIO()
    for line in PARAGRAPHS:
        document.add_paragraph(line, "Heading 1" if line.startswith("Chapter") else None)
    document.save(saved)
    return saved.getvalue()


def epub():
    pages = {
        "imprint": page("This ebook is a gift.", kind="imprint"),
        "one": page(*PARAGRAPHS[:9]),
        "two": page(*PARAGRAPHS[9:]),
    }
    manifest = "".join(f'<item id="{name}" href="text/{name}.xhtml"/>' for name in pages)
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    return formats.pack(
        {
            "META-INF/container.xml": b'<container><rootfile full-path="epub/content.opf"/></container>',
            "epub/content.opf": f"<package><manifest>{manifest}</manifest><spine>{spine}</spine></package>".encode(),
            **{f"epub/text/{name}.xhtml": data for name, data in pages.items()},
        }
    )


@pytest.mark.parametrize(
    ("name", "make"), [("a.html", lambda: page(*PARAGRAPHS)), ("a.docx", word_document), ("a.epub", epub)]
)
def test_a_typeset_novel_reads_like_its_text(name, make):
    book = read(name, make())
    assert paragraphs(book.text) == PARAGRAPHS
    assert [chapter.title for chapter in book.chapters] == [
        c.title for c in read("a.txt", TEXT.encode()).chapters
    ]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: b"", "empty"),
        ("a.txt", lambda: bytes(range(256)) * 9, "binary"),
        ("a.pdf", lambda: b"%PDF-1.7", "save it as DOCX or text"),
        ("a.txt", lambda: b"word " * 4_300_000, "over 20 MB"),
        ("a.zip", lambda: formats.pack({"../a.txt": b"Hello"}), "outside its folder"),
        ("a.zip", lambda: formats.pack({"a.txt": bytes(101 * 2**20)}), "unpacks too large"),
        ("a.epub", lambda: b"not a zip", "damaged"),
        ("a.docx", lambda: formats.pack({"a": b"b"}), "not a Word document"),
        ("a.xml", lambda: b'<!DOCTYPE a [<!ENTITY a "aaaa">]><TEI>&a;</TEI>', "entities"),
        ("a.xml", lambda: b"<TEI><text>", "well-formed"),
        ("a.json", lambda: b"[" * 100_000, "not Quoth"),
        ("a.json", lambda: b'{"format": "quoth", "version": 2}', "Upgrade Quoth"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(name, make, cause):
    with pytest.raises(InputError, match=f"(?s)^{name}.*{cause}"):
        read(name, make())


@pytest.mark.parametrize(
    "words", ["Mugo 👩‍🎨 ✅", "é", "№ ㎡ ℃ ½ ¶ §", "Гале", "“”‘’—…" * 40, "a\u0301\u0301\u0301"]
)
def test_utf_8_is_never_taken_for_anything_else(words):
    assert read("a.txt", f"Name,Alias\n{words},Tom\n".encode()).text == f"Name,Alias\n{words},Tom\n"
