"""What an attribution method is given: a run of quotations, the characters, and the text read once."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from annotator.scheme import Attribute, Character, CharacterId, Quotation
from annotator.suggest import weights
from annotator.suggest.cues import Cues, find_cues
from annotator.suggest.passages import Passage, Place, find_places, read_passage
from annotator.suggest.roster import Roster
from annotator.suggest.tags import Tag, find_tags

_REMEMBERED = 160  # Readings kept for each text and character list: a little more than one refresh needs.


class Reading(NamedTuple):
    passage: Passage
    tag: Tag
    cues: Cues


def is_answered(quotation: Quotation, attribute: Attribute) -> bool:
    """Whether a person has set or confirmed this attribute."""
    return quotation.confirmed or attribute not in quotation.suggested


def answered_speaker(quotation: Quotation) -> CharacterId | None:
    return quotation.speaker if is_answered(quotation, "speaker") else None


class Scene:
    """Quotations in the order of the text, and a character list in which merges are already applied."""

    def __init__(self, text: str, characters: Sequence[Character], quotations: Sequence[Quotation]) -> None:
        self.text = text
        self.characters = tuple(characters)
        self.quotations = quotations
        self._reader = _reader(text, self.characters, weights.folder())
        self.roster = self._reader.roster
        self._places = find_places(text, [quotation.parts for quotation in quotations])

    def read(self, numbers: range) -> list[Reading]:
        """The words and the speech tag of these quotations. Many at a time are read faster than one."""
        return self._reader.read(self._places[numbers.start : numbers.stop])


class _Reader:
    """Remembers readings. They follow from the text, the names and the spans, never from anyone's answers."""

    def __init__(self, text: str, characters: tuple[Character, ...]) -> None:
        self.roster = Roster(characters)
        self._text = text
        self._readings: OrderedDict[Place, Reading] = OrderedDict()
        self._lock = Lock()

    def read(self, places: Sequence[Place]) -> list[Reading]:
        text, roster = self._text, self.roster
        with self._lock:
            new = [read_passage(text, p, roster.names) for p in places if p not in self._readings]
            for passage, tag in zip(new, find_tags(text, new), strict=True):
                self._readings[passage.place] = Reading(passage, tag, find_cues(text, roster, passage, tag))
            for place in places:
                self._readings.move_to_end(place)
            readings = [self._readings[place] for place in places]
            while len(self._readings) > _REMEMBERED:
                self._readings.popitem(last=False)
            return readings


@lru_cache(maxsize=32)
def _reader(text: str, characters: tuple[Character, ...], weights_folder: Path) -> _Reader:
    return _Reader(text, characters)
