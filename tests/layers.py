"""Hypothesis strategies for books with a layer, in awkward but lawful characters."""

from hypothesis import strategies as st

from annotator.scheme import Annotations, Book, Chapter, Character, Mention, Quotation, Span

WORDS = st.sampled_from(
    ["rain", "key", "Émile", "cafe\u0301s", "a🎩b", "x<b>y", "a&amp;b", "o'clock", "中文", "n1"]
)
NAMES = [
    "Captain Hale",
    "Mrs. Hale",
    "O'Brien",
    "=SUM(A1)",
    "Zoe\u0308 🎩",
    'The "Boy"',
    "<i>Nan</i>",
    "a, b; c",
    "-Tom",
]


@st.composite
def books(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=3, max_size=6, unique=True))
    characters = tuple(
        Character(f"c{n}", name, (f"@alias {n}",) * draw(st.booleans()), draw(st.sampled_from("MFUX")))
        for n, name in enumerate(names)
    )
    someone = st.sampled_from([character.id for character in characters])
    text, quotations = "🎩 It began.\n\n", []

    def add(words):
        nonlocal text
        text += words
        return Span(len(text) - len(words), len(text))

    for number in range(draw(st.integers(1, 6))):
        parts, mentions, tag = [], [], ()
        kind = draw(st.sampled_from(["Explicit", "Anaphoric", "Implicit"]))
        for at in range(draw(st.integers(1, 3))):
            start = add("“").end
            for word in draw(st.lists(WORDS, min_size=1, max_size=4)):
                span = add(word)
                if referents := draw(st.lists(someone, max_size=2, unique=True)):
                    mentions.append(Mention(span, tuple(referents)))
                add(draw(st.sampled_from([" ", "\n"])))
            parts.append(Span(start, add("now,").end))
            add("” ")
            if at == 0 and kind != "Implicit":
                tag = (add(f"said number{number}"),)
                add(", ")
        add("\n\n")
        addressees = tuple(draw(st.lists(someone, max_size=3, unique=True)))
        quotations.append(
            Quotation(
                f"q{number}",
                tuple(parts),
                draw(someone),
                addressees,
                kind,
                tag,
                mentions=tuple(mentions),
                confirmed=True,
            )
        )
    chapters = (Chapter("One & <only>", Span(0, len(text))),)
    return Book(
        text,
        "A Title",
        "An Author",
        chapters=chapters,
        annotations=Annotations(characters, tuple(quotations)),
    )
