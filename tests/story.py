"""A two-chapter story written for the tests, with a draft in which every suggestion is right."""

from msgspec.structs import replace

from annotator.scheme import ATTRIBUTES, Annotations, Book, Chapter, Character, Mention, Quotation, Span

TEXT = """Chapter 1

Captain Hale came in from the yard and shook the rain off his coat.

"Have you seen the key, Nora?" asked Captain Hale.

"I have not," she said, "but your wife had it
last night."

"Then she has it still."

Chapter 2

Mrs. Hale was in the garden.

"You are both too early," said Mrs. Hale.

"We came for the key," said Nora.
"""


def span(words, after=""):
    """Where `words` first stand, at or after `after`."""
    start = TEXT.index(words, TEXT.index(after))
    return Span(start, start + len(words))


def quotation(key, parts, speaker, addressees, kind, tag, mentions):
    return Quotation(
        key,
        tuple(span(part) for part in parts),
        speaker,
        addressees,
        kind,
        (span(tag, after=parts[0]),) if tag else (),
        mentions=tuple(
            Mention(span(words, parts[0]), who, suggested=True) for words, who in mentions.items()
        ),
        suggested=ATTRIBUTES,
        confidence=0.9,
    )


BREAK = TEXT.index("Chapter 2")
BOOK = Book(
    TEXT,
    title="The Key",
    chapters=(Chapter("Chapter 1", Span(0, BREAK)), Chapter("Chapter 2", Span(BREAK, len(TEXT)))),
)
DRAFT = Annotations(
    (
        Character("captain", "Captain Hale", ("Hale",), "M"),
        Character("wife", "Mrs. Hale", (), "F"),
        Character("nora", "Nora", (), "F"),
        Character("group", "_group"),
        Character("unknowable", "_unknowable"),
    ),
    (
        quotation(
            "q0",
            ["Have you seen the key, Nora?"],
            "captain",
            ("nora",),
            "Explicit",
            "asked Captain Hale",
            {"you": ("nora",), "Nora": ("nora",)},
        ),
        quotation(
            "q1",
            ["I have not,", "but your wife had it\nlast night."],
            "nora",
            ("captain",),
            "Anaphoric",
            "she said",
            {"your wife": ("wife",)},
        ),
        quotation("q2", ["Then she has it still."], "captain", ("nora",), "Implicit", "", {"she": ("wife",)}),
        quotation(
            "q3",
            ["You are both too early,"],
            "wife",
            ("captain", "nora"),
            "Explicit",
            "said Mrs. Hale",
            {"You": ("captain", "nora")},
        ),
        quotation(
            "q4",
            ["We came for the key,"],
            "nora",
            ("wife",),
            "Explicit",
            "said Nora",
            {"We": ("captain", "nora")},
        ),
    ),
)

ANSWERS = replace(DRAFT, quotations=tuple(replace(q, confirmed=True, suggested=()) for q in DRAFT.quotations))


def with_changes(annotations, **changes):
    quotations = (replace(q, **changes.get(q.id, {})) for q in annotations.quotations)
    return replace(annotations, quotations=tuple(quotations))


OTHER_ANSWERS = with_changes(
    ANSWERS, q2={"speaker": "wife"}, q3={"type": "Anaphoric", "addressees": ("nora",)}
)
