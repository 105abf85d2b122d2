"""Three chapters of three lines each. A quotation is made of whole lines, each with or without its first word."""

from typing import NamedTuple

SPEECH = (
    ("Well, have you seen the key", "No, I have not", "Why, then she has it still"),
    ("Oh, you are both too early", "Madam, we came for the key", "Look, it is under the pot"),
    ("Alas, the door was open", "Yes, I left it so", "Come, let us go in"),
)
TITLES = [f"Chapter {number + 1}" for number in range(len(SPEECH))]
TEXT = "".join(
    f"{title}\n\n" + "".join(f'"{words}."\n\n' for words in lines)
    for title, lines in zip(TITLES, SPEECH, strict=True)
)
CHAPTERS = range(len(SPEECH))
_EDGES = [*map(TEXT.index, TITLES), len(TEXT)]
CHAPTER_SPANS = [(_EDGES[chapter], _EDGES[chapter + 1]) for chapter in CHAPTERS]

WHOLE = [(TEXT.index(words), TEXT.index(words) + len(words)) for lines in SPEECH for words in lines]
SHORT = [(TEXT.index(" ", start) + 1, end) for start, end in WHOLE]
LINES = range(len(WHOLE))
TYPES = ("Implicit", "Explicit", "Anaphoric")


def line_at(offset):
    return next(line for line, (start, end) in enumerate(WHOLE) if start <= offset <= end)


def chapter_of(line):
    return line // 3


def lines_in(chapters):
    return frozenset(line for line in LINES if chapter_of(line) in chapters)


def lines_of(quotes):
    return frozenset(line for quote in quotes for line in quote.lines)


class Quote(NamedTuple):
    parts: tuple
    speaker: str
    addressees: tuple = ()  # Sorted.
    type: str = TYPES[0]
    confirmed: bool = True

    @property
    def lines(self):
        return frozenset(line_at(start) for start, _ in self.parts)

    @property
    def chapter(self):
        return chapter_of(min(self.lines))

    @property
    def people(self):
        return {self.speaker, *self.addressees}

    def recast(self, new_id):
        addressees = tuple(sorted(set(map(new_id, self.addressees))))
        return self._replace(speaker=new_id(self.speaker), addressees=addressees)


class Entry(NamedTuple):
    name: str
    merged_into: str | None = None


# An annotator's entry has the key of whom it was made for. They may rename it, and back again.
NAMES = {
    "captain": ("Captain Hale", "Mr. Brown"),
    "wife": ("Mrs. Hale", "Louisa"),
    "nora": ("Nora", "Miss Bell"),
    "maid": ("The maid", "Susan"),
    "gardener": ("The gardener", "Old Tom"),
}


class Draft(NamedTuple):
    entries: dict
    quotes: dict


def _draft(people, groups):
    def suggestion(lines):
        speaker, addressee = people[lines[0] % 3], people[(lines[0] + 1) % 3]
        return Quote(tuple(WHOLE[line] for line in lines), speaker, (addressee,), confirmed=False)

    quotes = {f"q{lines[0]}": suggestion(lines) for lines in groups}
    return Draft({who: Entry(NAMES[who][0]) for who in people}, quotes)


# Each overlooks speech that the other has, and joins lines that the other keeps apart.
DRAFTS = (
    _draft(["captain", "wife", "nora"], [[0], [1], [2], [3], [5], [6, 7]]),
    _draft(["captain", "wife", "nora", "maid"], [[0], [2], [3, 4], [5], [6], [7], [8]]),
)
