"""Decides which phrases of a quotation are mentions, following the habits of one annotator."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotator.scheme import Quotation, Span
from annotator.suggest.lexicon import COMMON_WORDS, FIRST_NAMES, PLURAL_NOUNS, words_of
from annotator.suggest.names import Name
from annotator.suggest.phrases import NOUNS, PRONOUN_KINDS, Phrase, find_phrases
from annotator.suggest.roster import Roster
from annotator.suggest.scorer import Features, Scorer, band

_REMEMBERED = 300  # Answers. The limit keeps a refresh as quick at the end of a novel as at its start.
_KEEP_ABOVE = -0.1


class Possible(NamedTuple):
    span: Span
    features: Features


class _Verdicts(NamedTuple):
    kept: list[str]  # The words and the shape of each phrase that an answer has as a mention.
    left: list[str]
    added: list[str]  # Its mentions that are none of our phrases.


class Habits:
    """Which phrases this annotator's latest answers have as mentions, and which they pass over."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._unread: deque[Quotation] = deque(maxlen=_REMEMBERED)
        self._read: deque[_Verdicts] = deque()
        self._kept: Counter[str] = Counter()
        self._left: Counter[str] = Counter()
        self._added: Counter[str] = Counter()
        self._latest: dict[str, tuple[bool, int]] = {}  # For each kind of pronoun: kept or not, and where.

    def learn(self, answer: Quotation) -> None:
        self._unread.append(answer)

    def catch_up(self) -> None:
        counters = (self._kept, self._left, self._added)
        while self._unread:
            self._read.append(self._verdicts(self._unread.popleft()))
            for counter, keys in zip(counters, self._read[-1], strict=True):
                counter.update(keys)
            if len(self._read) > _REMEMBERED:
                for counter, keys in zip(counters, self._read.popleft(), strict=True):
                    counter.subtract(keys)

    def _verdicts(self, answer: Quotation) -> _Verdicts:
        verdicts = _Verdicts([], [], [])
        mentions = {mention.span.trimmed(self._text) for mention in answer.mentions}
        unmatched = set(mentions)
        for part in answer.parts:
            for phrase in find_phrases(part.of(self._text)):
                span = (part.start + phrase.start, part.start + phrase.end)
                if kept := span in mentions:
                    unmatched.discard(Span(*span))
                (verdicts.kept if kept else verdicts.left).extend(_habit_keys(phrase))
                if phrase.after not in NOUNS and phrase.words in PRONOUN_KINDS:
                    self._latest[PRONOUN_KINDS[phrase.words]] = (kept, span[0])
        verdicts.added.extend(span.of(self._text).lower() for span in unmatched)
        return verdicts

    def additions(self) -> list[tuple[str, int]]:
        return [
            (words, count)
            for words, count in self._added.items()
            if count > 0 and len(words) > 3 and words not in COMMON_WORDS
        ]

    def features(self, phrase: Phrase, position: int) -> Features:
        if not self._read:
            return ["no habits"]
        features = []
        for name, key in zip(("words", "shape", "setting"), _habit_keys(phrase), strict=True):
            kept, left = self._kept[key], self._left[key]
            share = band((kept + 0.1) / (kept + left + 0.2), 0.05, 0.2, 0.4, 0.6, 0.8, 0.95)
            features.append(f"habit {name} {share} {band(kept + left, 1, 2, 5, 15)}")
        if latest := self._latest.get(PRONOUN_KINDS.get(phrase.words, "")):
            features.append(f"latest {latest[0]} {band(abs(position - latest[1]), 150, 400, 1200, 4000)}")
        return features


def _habit_keys(phrase: Phrase) -> tuple[str, str, str]:
    if phrase.words in PRONOUN_KINDS:
        return (
            f"{phrase.words} {phrase.after in NOUNS}",
            f"{phrase.before}<{phrase.words}",
            f"{phrase.words}>{phrase.after}",
        )
    setting = f"{phrase.shape} {phrase.widest} {phrase.before.isalpha()} {phrase.after.isalpha()}"
    return f"{phrase.words} {phrase.widest}", f"{phrase.shape} {phrase.widest}", setting


class SpanFinder:
    def __init__(self, text: str, roster: Roster) -> None:
        self.habits = Habits(text)
        self._text = text
        self._names = roster.names
        self._genders = roster.genders
        self._name_words = roster.bearers

    def find(self, quotation: Quotation, scorer: Scorer) -> list[Span]:
        """The mentions' spans: the likeliest phrases that do not overlap."""
        phrases = self.possible(quotation)
        odds = scorer.scores(phrase.features for phrase in phrases)
        taken: set[int] = set()
        spans = []
        for odd, (span, _) in sorted(zip(odds, phrases, strict=True), reverse=True):
            if odd > _KEEP_ABOVE and taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                spans.append(span)
        return sorted(spans)

    def possible(self, quotation: Quotation) -> list[Possible]:
        self.habits.catch_up()
        found: list[Possible] = []
        antecedents: dict[
            str, tuple[str, int]
        ] = {}  # What each kind of pronoun could last refer to, and where.
        size = f"size {band(sum(part.end - part.start for part in quotation.parts), 40, 120, 400, 1200)}"
        for part in quotation.parts:
            speech = part.of(self._text)
            names = {name.span.end: name for name in self._names.find(self._text, part)}
            phrases = find_phrases(speech)
            opening = {phrase.start: phrase for phrase in phrases}
            for phrase in phrases:
                span = Span(part.start + phrase.start, part.start + phrase.end)
                features = [size, f"shape {phrase.shape}", f"before {phrase.before}", f"after {phrase.after}"]
                if phrase.head in PRONOUN_KINDS:
                    features += self._pronoun_features(phrase, span, opening[phrase.start], antecedents)
                else:
                    name = names.get(span.end) or (
                        names.get(span.end - 2) if phrase.shape.endswith(" s") else None
                    )
                    if (
                        name is None
                        and phrase.shape == "NAME"
                        and phrase.before in "^.!?"
                        and phrase.after.isalpha()
                        and phrase.words not in self._name_words
                    ):
                        continue  # A capital that only starts a sentence.
                    features += self._noun_features(phrase, span, name)
                    self._note_antecedent(phrase, span, name, antecedents)
                found.append(Possible(span, features + self.habits.features(phrase, span.start)))
            found += self._unphrased(part, phrases, list(names.values()))
        return found

    def _pronoun_features(
        self, phrase: Phrase, span: Span, longest: Phrase, antecedents: dict[str, tuple[str, int]]
    ) -> Features:
        kind = PRONOUN_KINDS[phrase.head]
        nature, position = antecedents.get(kind, ("none", span.start))
        nearby = words_of(self._text[max(0, span.start - 60) : span.start])[1:]
        following = words_of(self._text[span.end : span.end + 30])[:-1]
        features = [
            f"kind {kind}",
            f"{phrase.words}>{phrase.after}",
            f"{phrase.before}<{phrase.words}",
            f"{phrase.before}<{kind}>{phrase.after}",
            f"{kind} antecedent {nature} {band(span.start - position, 30, 80, 200, 500)}",
            f"begins {longest.shape if longest is not phrase else None}",
            f"then {' '.join(following[:2])}",
        ]
        if kind in ("they", "we"):
            features += [f"{kind} near {word}" for word in (*nearby, *following)]
        if kind == "they" and any(
            len(word) > 4 and word[-1] == "s" and word[-2] not in "sui" and word not in COMMON_WORDS
            for word in nearby
        ):
            features.append("they follows a plural")
        return features

    def _noun_features(self, phrase: Phrase, span: Span, name: Name | None) -> Features:
        last = phrase.words.rsplit(" ", 1)[-1]
        if name is not None:
            listing = f"{name.listed} {name.proper} {band(name.span.start - span.start, 0, 1)}"
        elif last in self._name_words:
            listing = "word"
        elif last.removesuffix("s") in self._name_words or last.removesuffix("es") in self._name_words:
            listing = "family"
        else:
            listing = "first name" if last in FIRST_NAMES else "no"
        sides = f"{phrase.before.isalpha()} {phrase.after.isalpha()}"
        return [
            f"head {phrase.head}",
            f"words {phrase.words}" if phrase.head != "NAME" else f"named {listing} {phrase.widest}",
            f"listed {listing}",
            f"opens {phrase.shape.split()[0]} {phrase.widest}",
            f"sides {sides} {phrase.widest}",
            f"capital {self._text[span.end - len(last)].isupper()} {phrase.head == 'NAME'}",
        ]

    def _note_antecedent(
        self, phrase: Phrase, span: Span, name: Name | None, antecedents: dict[str, tuple[str, int]]
    ) -> None:
        if not phrase.widest or not (phrase.before.isalpha() or phrase.after.isalpha()):
            return
        opener = phrase.shape.split()[0]
        if name is not None:
            gender, nature = self._genders[name.candidates[0]], "character"
        elif phrase.head == "NAME":
            gender, nature = FIRST_NAMES.get(phrase.words, "U"), f"unlisted {opener == 'TITLE'}"
        else:
            gender, nature = NOUNS[phrase.head], opener
        plural = phrase.head in PLURAL_NOUNS or "and" in (phrase.before, *phrase.shape.split())
        if plural or (name is None and opener == "the" and phrase.head == "NAME" and phrase.words[-1] == "s"):
            antecedents["they"] = (nature, span.end)
        if phrase.head not in PLURAL_NOUNS:
            for kind in {"M": ("he",), "F": ("she",)}.get(gender, ("he", "she")):
                if gender != "U" or nature != "unlisted False" or kind not in antecedents:
                    antecedents[kind] = (f"{nature} {gender == 'U'}", span.end)

    def _unphrased(self, part: Span, phrases: Sequence[Phrase], names: Sequence[Name]) -> Iterator[Possible]:
        """Listed names, and words that the annotator has added before, which no phrase covers."""
        seen = {Span(part.start + phrase.start, part.start + phrase.end) for phrase in phrases}
        for name in names:
            if name.span not in seen:
                seen.add(name.span)
                common = name.span.of(self._text).lower() in COMMON_WORDS
                after = self._text[name.span.end : name.span.end + 1]
                yield Possible(
                    name.span,
                    [f"unphrased {name.listed} {name.proper} {common}", f"unphrased before {after}"],
                )
        if not (additions := self.habits.additions()):
            return
        speech = part.of(self._text)
        lowered = speech.lower() if speech.isascii() else "".join(letter.lower()[0] for letter in speech)
        for words, count in additions:
            at = -1
            while (at := lowered.find(words, at + 1)) >= 0:
                span = Span(part.start + at, part.start + at + len(words))
                whole = not (lowered[at - 1 : at].isalnum() or lowered[at + len(words) :][:1].isalnum())
                if whole and span not in seen:
                    yield Possible(
                        span,
                        [
                            f"added {min(count, 4)}",
                            f"added words {min(words.count(' '), 2)}",
                            f"added capital {speech[at].isupper()}",
                        ],
                    )
