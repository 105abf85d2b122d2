"""What the papers' methods share: the narration around a quotation, and who has lately appeared and spoken."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

from annotator.scheme import Candidate, CharacterId, Gender
from annotator.suggest.lexicon import PERSON_NOUNS, PRONOUNS
from annotator.suggest.passages import BREAK, NAME, Passage, Token, is_call
from annotator.suggest.person_names import genders_agree
from annotator.suggest.scene import Scene, answered_speaker
from annotator.suggest.tags import Tag

_BATCH = 200
_REMEMBERED = 60  # Appearances.


def is_mention(token: Token) -> bool:
    """A name, a subject pronoun or a noun for a person."""
    return not token.possessive and (
        bool(token.characters) or token.word in ("he", "she", "i", *PERSON_NOUNS)
    )


def gender_implied(token: Token) -> Gender:
    return PRONOUNS.get(token.word) or PERSON_NOUNS.get(token.word, "U")


class Setting:
    """One quotation's narration, cut at the edges of its paragraph."""

    def __init__(self, passage: Passage, tag: Tag) -> None:
        self.passage, self.tag = passage, tag
        before, after = passage.before, passage.after
        breaks = [at for at, token in enumerate(before) if token.word == BREAK]
        self.breaks = len(breaks)  # Paragraph breaks since the quotation before.
        self.follows_in_paragraph = not breaks and passage.place.previous > 0
        self.lead = before[breaks[-1] + 1 :] if breaks else before
        self.trail = after[: next((at for at, token in enumerate(after) if token.word == BREAK), None)]
        self.closes_paragraph = len(self.trail) < len(after) and not self.trail
        self.narration = [*self.lead, *chain.from_iterable(passage.between), *self.trail]
        self.calls = [
            who
            for part in passage.speech
            for at, token in enumerate(part)
            if token.word == NAME and is_call(part, at)
            for who in token.characters[:1]
        ]
        self.named = {who for part in passage.speech for token in part for who in token.characters[:1]}

    def edges(self) -> Iterator[tuple[list[Token], list[Token]]]:
        """For each part, the narration of its paragraph before and after it."""
        gaps = [self.lead, *self.passage.between, self.trail]
        return pairwise(gaps)


class Discourse:
    """Reads a novel from the front, as a person would."""

    def __init__(self, scene: Scene) -> None:
        self.roster = scene.roster
        self.settings: list[Setting] = []  # These two end with the quotation before the present one.
        self.speakers: list[CharacterId | None] = []
        self.appearances: deque[tuple[CharacterId, Token]] = deque(maxlen=_REMEMBERED)  # In narration.
        self.counts: Counter[CharacterId] = Counter()
        self._read = 0

    def speaker(self, back: int) -> CharacterId | None:
        return self.speakers[-back] if back <= len(self.speakers) else None

    def bearers(self, token: Token) -> Sequence[CharacterId]:
        """Whom a word stands for by itself."""
        if token.word == "i":
            return self.roster.narrators
        return token.characters or tuple(self.roster.holders.get(token.word, ()))

    def bearer(self, token: Token) -> CharacterId | None:
        """Of several, the one who spoke or appeared last."""
        bearers = self.bearers(token)
        recent = chain(reversed(self.speakers[-20:]), (who for who, _ in reversed(self.appearances)))
        return next(chain((who for who in recent if who in bearers) if bearers[1:] else (), bearers), None)

    def fits(self, who: CharacterId | None, gender: Gender) -> bool:
        """A narrator is never "he" or "she"."""
        if who is None or (gender != "U" and who in self.roster.narrators):
            return False
        return genders_agree(gender, self.roster.genders.get(who, "U"))

    def note(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            if (
                token.start >= self._read
                and (token.characters or token.word == "i")
                and (who := self.bearer(token))
            ):
                self.appearances.append((who, token))
                self.counts[who] += 1
            self._read = max(self._read, token.end)


Choose = Callable[[Discourse, Setting], Sequence[Candidate]]


def read_through(scene: Scene, wanted: range, choose: Choose) -> Iterator[Sequence[Candidate]]:
    """Each choice sees the earlier speakers only: the answer where there is one, and else its own guess."""
    discourse = Discourse(scene)
    for first in range(0, wanted.stop, _BATCH):
        numbers = range(first, min(first + _BATCH, wanted.stop))
        for number, reading in zip(numbers, scene.read(numbers), strict=True):
            setting = Setting(reading.passage, reading.tag)
            discourse.note(reading.passage.before)
            ranking = choose(discourse, setting)
            if number in wanted:
                yield ranking
            discourse.note(setting.narration)
            discourse.settings = [*discourse.settings[-5:], setting]
            guess = ranking[0].character if ranking else None
            discourse.speakers.append(answered_speaker(scene.quotations[number]) or guess)
