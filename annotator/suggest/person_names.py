"""Takes a personal name apart, and tells which names could belong to one person."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from annotator.scheme import Gender
from annotator.suggest.lexicon import FIRST_NAMES, PARTICLES, TITLES, name_gender, words_of

_PET_NAMES = """alexander alec alex sandy; alfred alf; andrew andy; ann anne annie nan nancy nance;
anthony tony; benjamin ben; caroline carrie; catherine cathy kate katie kitty; charles charley charlie;
charlotte lottie; daniel dan; david davy dave; dorothy dolly; dorothea dodo; edward ned ted teddy eddie;
eleanor nell nelly; elizabeth eliza lizzy lizzie bess bessie beth betsy betty bet; ellen nell nelly;
emily emmy; evelyn evie; frances fanny; francis frank; frederick fred freddy; helen nell; henry harry hal;
jacob jake; james jim jimmy; john jack johnny; joseph joe; josephine jo josie; katharine kate kitty;
katherine kate kitty; leonard len; louisa lou loo; margaret meg maggie madge peggy; mary molly polly;
matthew matt; michael mike; nicholas nick; oliver nolly; peter pete; philip phil pip; rebecca becky;
richard dick; robert bob bobby; samuel sam; sarah sally; susan sue; theodore ted teddy; thomas tom tommy;
william will bill billy willie"""
_OTHER_FORMS: dict[str, set[str]] = {}
for _family in map(str.split, _PET_NAMES.split(";")):
    for _name in _family:
        _OTHER_FORMS.setdefault(_name, set()).update(_family)

_SAME_TITLE = {
    **dict.fromkeys(("mister", "mistah", "m", "monsieur", "herr", "signor", "senor", "señor"), "mr"),
    **dict.fromkeys(
        ("mis", "missus", "missis", "madame", "mme", "frau", "signora", "senora", "señora"), "mrs"
    ),
    **dict.fromkeys(("mademoiselle", "mlle", "fraulein", "fräulein", "signorina"), "miss"),
    "doctor": "dr",
    "capt": "captain",
    "col": "colonel",
    "prof": "professor",
}
_BEFORE_FIRST_NAMES = ("sir", "don")


class PersonName(NamedTuple):
    """In lower case. Parts that a name lacks are empty."""

    title: str
    first: str
    last: str
    gender: Gender


class NameParser:
    """A name of one word is a first name or a surname, as the full names of the same novel have it."""

    def __init__(self, names: Iterable[str]) -> None:
        full = [words for name in names if len(words := _split(name)[1]) > 1]
        self._first_names = {words[0] for words in full}
        self._surnames = {words[-1] for words in full}

    def parse(self, name: str) -> PersonName:
        title, words = _split(name)
        gender = name_gender(name)
        if len(words) != 1:
            return PersonName(title, *(words[0], words[-1]) if words else ("", ""), gender)
        (word,) = words
        if self._is_first_name(title, word):
            return PersonName(title, word, "", gender)
        return PersonName(title, "", word, gender if title else "U")

    def describe(self, description: str) -> PersonName:
        """What "the old count" says of a name: at most a title."""
        noun = words_of(description)[-1]
        return PersonName(_SAME_TITLE.get(noun, noun) if noun in TITLES else "", "", "", name_gender(noun))

    def _is_first_name(self, title: str, word: str) -> bool:
        if title in _BEFORE_FIRST_NAMES:
            return True
        if word in self._surnames:
            return word in self._first_names and not title and word in FIRST_NAMES
        return word in self._first_names or (word in FIRST_NAMES and title not in ("mr", "mrs", "dr"))


def _split(name: str) -> tuple[str, list[str]]:
    """The title, and the other words without initials and particles."""
    words = words_of(name)
    title = ""
    while words and words[0] in TITLES:
        title = title or _SAME_TITLE.get(words[0], words[0])
        del words[0]
    return title, [word for word in words if len(word) > 1 and word not in PARTICLES and word != "the"]


def forms_of(first: str) -> Collection[str]:
    """A first name with its pet forms."""
    return _OTHER_FORMS.get(first, (first,))


def genders_agree(one: Gender, other: Gender) -> bool:
    return {one, other} != {"M", "F"}


def could_be_one(one: PersonName, other: PersonName) -> bool:
    """Whether nothing in two names tells their bearers apart."""
    familiar = {one.title, other.title} <= {"", "miss", "mr", "master"}  # Nobody calls Lady Catherine Kitty.
    return (
        genders_agree(one.gender, other.gender)
        and {one.title, other.title} not in ({"mrs", "miss"}, {"lady", "miss"})
        and (
            not one.first
            or not other.first
            or one.first in (forms_of(other.first) if familiar else [other.first])
        )
        and (not one.last or not other.last or one.last == other.last)
    )
