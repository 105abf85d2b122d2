"""Gathers the names of a novel, with how each one is used."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from annotator.scheme import Gender, Span
from annotator.suggest.layout import breaks_in
from annotator.suggest.lexicon import (
    ABBREVIATIONS,
    COMMON_WORDS,
    EPITHETS,
    PARTICLES,
    PRONOUNS,
    TITLES,
    WORD,
    wordset,
)
from annotator.suggest.phrases import NOUNS, PRONOUN_KINDS, kind_of
from annotator.suggest.verbs import SPEECH_VERBS

_SPACE = r"(?:[^\S\n\u2029]\n?|\n)[^\S\n]{0,8}"
_CAPITALISED = r"(?:[OD]['’])?[A-ZÀ-ÖØ-ÞА-Я][a-zß-ÿа-я]+(?:[A-Z][a-zß-ÿ]+)?(?:-[^\W\d_]+){0,3}\b"
_SHORTENED = rf"(?:{'|'.join(sorted(word.title() for word in ABBREVIATIONS))}|[A-HJ-Z])\.{_SPACE}"
_CHUNK = re.compile(
    rf"(?=[A-ZÀ-ÞА-Я])(?<![^\W_])(?<!\w-)(?:{_SHORTENED}){{0,3}}{_CAPITALISED}"
    rf"(?:{_SPACE}(?:(?:{'|'.join(sorted(PARTICLES))}){_SPACE}){{0,2}}"
    rf"(?!(?:Mrs?|Miss|Dr)\b)(?:{_SHORTENED}){{0,2}}{_CAPITALISED}){{0,4}}(?!['’ ]am\b)"
)
_LOWER_CASE_WORD = re.compile(r"\b[a-zß-ÿа-я]+")
_NEXT_WORD = re.compile(r"\s+(?:\w+ly\s+)?([a-z]+)")
_PRONOUN = re.compile(rf"[^A-Z\"“”]{{0,60}}?\b({'|'.join(PRONOUNS)}|He|She)\b")
_BREAK = re.compile(r"[.!?\"“”]|\n\n|\u2029")
_VERB_FIRST = re.compile(r"\W{0,6}([a-z]+)\s+(?:the|an?)\s+([\w-]+(?:\s+[\w-]+){0,2})")
_VERB_LAST = re.compile(r"\W{0,6}(?:[Tt]he|[Aa]n?)\s+([\w-]+(?:\s+[\w-]+){1,3})")
_NARRATOR_TAG = re.compile(r"\W{0,6}(?:I\s+([a-z]+)|([a-z]+)\s+I\b)")
_PLACING = wordset("in at into near from through reached à en")
_ARTICLES = wordset("the a an le la les un une du au")
_BYLINE = re.compile(r"(?:^|[\n\u2029,])\s*by\s+$", re.IGNORECASE)
_TITLE_PAGE = 600  # Characters.
_STEP = 1500  # Characters: about one exchange of a conversation.


@dataclass
class Usage:
    """How one written form of a name is used."""

    count: int = 0
    narrated: int = 0
    unprompted: int = 0  # With a capital that no sentence's start explains.
    placed: int = 0  # After "in" or "at".
    with_article: int = 0
    turns: set[int] = field(default_factory=set)  # The quotations whose tag it is the subject of.
    spoken: set[int] = field(default_factory=set)  # The quotations that it occurs in.
    calls: set[int] = field(default_factory=set)  # Those that use it as a form of address.
    pronouns: Counter[Gender] = field(default_factory=Counter)  # The first one after it.
    steps: Counter[int] = field(default_factory=Counter)  # Where in the text it occurs.
    beside: Counter[str] = field(default_factory=Counter)  # The other names of the same clause.

    def absorb(self, other: "Usage") -> None:
        self.count += other.count
        self.narrated += other.narrated
        self.unprompted += other.unprompted
        self.placed += other.placed
        self.with_article += other.with_article
        self.turns |= other.turns
        self.spoken |= other.spoken
        self.calls |= other.calls
        self.pronouns.update(other.pronouns)
        self.steps.update(other.steps)
        self.beside.update(other.beside)


class Sightings:
    """The names of any kind, the descriptions in tags such as "said the landlord", and the tags with "I"."""

    def __init__(self, text: str, quotations: Sequence[Sequence[Span]]) -> None:
        self._text = text
        numbered = sorted((part, number) for number, parts in enumerate(quotations) for part in parts)
        self._parts = [part for part, _ in numbered]
        self._numbers = [number for _, number in numbered]
        self._starts = [part.start for part in self._parts]
        self.names = self._sight_names()
        self.descriptions: dict[str, Usage] = {}
        self.narrator = Usage()
        self._sight_tags()

    def _sight_names(self) -> dict[str, Usage]:
        text = self._text
        lowered = Counter(_LOWER_CASE_WORD.findall(text))
        usages: dict[str, Usage] = {}
        last_end, last_name = -100, ""
        for span, name in _chunks(text, lowered):
            if span.start < _TITLE_PAGE and _BYLINE.search(text, max(0, span.start - 12), span.start):
                continue
            usage = usages.get(name) or usages.setdefault(name, Usage())
            self._note(usage, span)
            if span.start - last_end < 50 and not _BREAK.search(text, last_end, span.start):
                usage.beside[last_name] += 1
                usages[last_name].beside[name] += 1
            last_end, last_name = span.end, name
        return {
            name: usage
            for name, usage in usages.items()
            if " " in name or len(usage.turns) * 20 + usage.unprompted * 8 >= lowered[name.lower()]
        }

    def _note(self, usage: Usage, span: Span) -> None:
        text = self._text
        previous = _word_before(text, span.start)
        usage.count += 1
        usage.steps[span.start // _STEP] += 1
        usage.unprompted += previous.rstrip(",;").isalpha()
        usage.placed += previous in _PLACING and text[span.end : span.end + 2].rstrip() not in (
            "'s",
            "’s",
            " s",
        )
        usage.with_article += previous.lower() in _ARTICLES
        at = bisect_right(self._starts, span.start) - 1
        if at >= 0 and span.start < self._parts[at].end:
            usage.spoken.add(self._numbers[at])
            if kind_of(text, span) == "call":
                usage.calls.add(self._numbers[at])
            return
        usage.narrated += 1
        if (tagged := self._tagged_part(span, at)) is not None:
            usage.turns.add(self._numbers[tagged])
        if pronoun := _PRONOUN.match(text, span.end):
            usage.pronouns[PRONOUNS[pronoun[1].lower()]] += 1

    def _tagged_part(self, name: Span, at: int) -> int | None:
        """The part that a name in the narration after part `at` speaks, by a verb of speech beside it."""
        text = self._text
        following = _NEXT_WORD.match(text, name.end)
        says = following is not None and following[1] in SPEECH_VERBS
        end = self._parts[at].end if at >= 0 else -100
        if name.start - end < 30 and not breaks_in(text, end, name.start):
            words = WORD.findall(text, end, name.start)
            between = [word for word in words if word.lower() not in _ARTICLES and word not in EPITHETS]
            if says if not between else _is_verb_before_subject(between):
                return at
        if says and at + 1 < len(self._parts) and self._starts[at + 1] - name.end < 40:
            return at + 1
        return None

    def _sight_tags(self) -> None:
        text = self._text
        for part, number, following in zip(
            self._parts, self._numbers, [*self._starts[1:], len(text)], strict=False
        ):
            if breaks_in(text, part.end, part.end + 6):
                continue
            gap = Span(part.end, min(following, part.end + 80))
            if (tag := _NARRATOR_TAG.match(text, *gap)) and (tag[1] or tag[2]) in SPEECH_VERBS:
                usage = self.narrator
            elif description := _description(text, gap):
                usage = self.descriptions.setdefault(description, Usage())
            else:
                continue
            usage.count += 1
            usage.narrated += 1
            usage.turns.add(number)
            usage.steps[part.end // _STEP] += 1


def _word_before(text: str, position: int) -> str:
    lead = text[max(0, position - 16) : position]
    return (
        lead.split()[-1]
        if lead[-1:].isspace() and lead.strip() and not breaks_in(lead, len(lead) - 4, len(lead))
        else ""
    )


def _is_verb_before_subject(between: Sequence[str]) -> bool:
    """In any language, the one word between a speech and a name is a verb, as in "Oui, dit Paul"."""
    verb = between[-1]
    alone = len(between) == 1 or (len(between) == 2 and between[0] in ("s", "se", "lui"))
    return alone and verb.islower() and verb not in COMMON_WORDS and not verb.endswith(("ing", "ly"))


def _chunks(text: str, lowered: Counter[str]) -> Iterator[tuple[Span, str]]:
    """Runs of capitalised words, without the "Then" of "Then Tom"."""
    for chunk in _CHUNK.finditer(text):
        (start, end), words = chunk.span(), chunk.group().split()
        while len(words) > 1 and (_is_ordinary(words[0]) or _only_opens(text, start, words[0], lowered)):
            start = text.find(words[1], start + len(words[0]))
            del words[0]
        while len(words) > 1 and (_is_ordinary(words[-1]) or words[-1] in PARTICLES):
            end = text.rfind(words[-2], start, end - len(words[-1])) + len(words[-2])
            del words[-1]
        if not (
            words[-1].endswith(".") or (len(words) == 1 and (_is_ordinary(words[0]) or words[0] == "Don"))
        ):
            yield Span(start, end), " ".join(words)


def _is_ordinary(word: str) -> bool:
    word = word.lower()
    return word not in ("may", "will", "don") and (
        word in COMMON_WORDS or word in PRONOUN_KINDS or word in EPITHETS
    )


def _only_opens(text: str, start: int, word: str, lowered: Counter[str]) -> bool:
    word = word.lower().rstrip(".")
    if word in TITLES or len(word) == 1 or _word_before(text, start).rstrip(",;").isalpha():
        return False
    return lowered[word] > 1


def _description(text: str, gap: Span) -> str:
    """The "old landlord" of "said the old landlord" or "the old landlord said"."""
    words: list[str] = []
    if (tag := _VERB_FIRST.match(text, *gap)) and tag[1] in SPEECH_VERBS:
        words = tag[2].split()
    elif tag := _VERB_LAST.match(text, *gap):
        words = tag[1].split()
        words = words[: next((n for n, word in enumerate(words) if word in SPEECH_VERBS), 0)]
    ends = (n for n, word in enumerate(words) if word in COMMON_WORDS or word in PRONOUN_KINDS)
    words = words[: next(ends, None)]
    nouns = [n for n, word in enumerate(words) if word.rpartition("-")[2] in NOUNS]
    if nouns:
        return " ".join(words[: nouns[-1] + 1])
    return words[0] if words and words[0].islower() and all(word.endswith("ly") for word in words[1:]) else ""
