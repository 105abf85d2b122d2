"""Lists whom a mention could refer to, each possibility with its evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotator.scheme import CharacterId, Quotation, Span
from annotator.suggest.layout import breaks_in
from annotator.suggest.lexicon import (
    EPITHETS,
    KINSHIP,
    PLURAL_NOUNS,
    name_gender,
    words_of,
)
from annotator.suggest.phrases import NOUNS, PRONOUN_KINDS, kind_of
from annotator.suggest.roster import Roster
from annotator.suggest.scorer import Features, band
from annotator.suggest.verbs import SPEECH_VERBS

People = frozenset[CharacterId]
Options = defaultdict[People, Features]

_TRAIL = 60  # Earlier mentions that are looked at.
_NEARBY = 8
_SAME_RELATION = {
    **dict.fromkeys(("papa", "pa", "dad", "daddy", "pater"), "father"),
    **dict.fromkeys(("mamma", "mama", "ma", "mum", "mummy", "mater"), "mother"),
    "auntie": "aunt",
}


class Step(NamedTuple):
    """A mention whose referents are settled or suggested."""

    people: People
    kind: str
    speaker: CharacterId | None
    back: int  # How many quotations ago.
    position: int


class Memory:
    """Whom each phrase has meant in this annotator's answers."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._meanings: defaultdict[tuple[CharacterId | None, str], list[tuple[CharacterId, ...]]] = (
            defaultdict(list)
        )

    def learn(self, answer: Quotation) -> None:
        for mention in answer.mentions:
            written = self._text[mention.span.start : mention.span.end].lower()
            kind = PRONOUN_KINDS.get(written)
            if kind != "you" and mention.referents:
                key = kind or " ".join(written.split())
                self._meanings[answer.speaker, key].append(mention.referents)
                self._meanings[None, key].append(mention.referents)
                if kind is None and (noun := _noun(key.split())) in KINSHIP:
                    you = answer.addressees[0] if len(answer.addressees) == 1 else ""
                    owner = {"your": you, "his": "", "her": ""}.get(key.split()[0], answer.speaker)
                    self._meanings[owner, f"has {noun}"].append(mention.referents)

    def recall(self, whose: CharacterId | None, key: str) -> list[tuple[People, str]]:
        """The commonest of the latest meanings, and the very last, each with how usual it is."""
        meanings = list(map(frozenset, self._meanings.get((whose, key), ())[-30:]))
        counts = Counter(meanings)
        last, often = meanings[-1:], band(len(meanings), 2, 5)
        return [
            (people, f"{band(counts[people] / len(meanings), 0.15, 0.4, 0.7, 1)} {often} {people in last}")
            for people in dict.fromkeys([*(people for people, _ in counts.most_common(3)), *last])
        ]


def _noun(words: Sequence[str]) -> str:
    noun = next((word for word in reversed(words) if word in NOUNS), "")
    return _SAME_RELATION.get(noun, noun)


class Context:
    """One quotation among those before it. Its mentions are taken in order, and `settle` records each."""

    def __init__(
        self, text: str, cast: Roster, memory: Memory, quotation: Quotation, before: Sequence[Quotation]
    ) -> None:
        self._text, self._cast, self._memory, self._quotation = text, cast, memory, quotation
        self._speaker = frozenset([quotation.speaker] if quotation.speaker else [])
        self._addressees = frozenset(quotation.addressees)
        self._trail: list[Step] = []  # The latest first.
        self._traits: defaultdict[CharacterId, Features] = defaultdict(list)
        for back, earlier in enumerate(reversed(before), 1):
            if len(self._trail) < _TRAIL:
                self._trail += [
                    Step(frozenset(m.referents), kind_of(text, m.span), earlier.speaker, back, m.span.start)
                    for m in earlier.mentions[:-_TRAIL:-1]
                    if m.referents
                ]
            if earlier.speaker and not self._traits[earlier.speaker]:
                to_speaker = quotation.speaker in earlier.addressees
                self._traits[earlier.speaker].append(f"spoke {band(back, 2, 3, 4, 7)} {to_speaker}")
        if before:
            gap = band(quotation.span.start - before[-1].span.end, 10, 80, 400, 1500)
            self._turn = f"turn {before[-1].speaker == quotation.speaker} {gap}"
        else:
            self._turn = "turn first"
        self._named: list[tuple[int, CharacterId]] = []  # Names in the text around, in order.
        self._read_names(before[-1].span.end if before else 0)

    def _read_names(self, previous_end: int) -> None:
        text, (start, end) = self._text, self._quotation.span
        traits: dict[tuple[CharacterId, str], None] = {}
        for name in self._cast.names.find(text, Span(max(0, start - 900), min(len(text), end + 450))):
            at = name.span.start
            who = name.candidates[0]
            self._named.append((at, who))
            if at < previous_end:
                continue
            if any(part.start <= at < part.end for part in self._quotation.parts[:20]):
                place = f"inside {kind_of(text, name.span)}"
            else:
                lead, tail = (
                    words_of(text[max(0, at - 14) : at])[-1:],
                    words_of(text[name.span.end : name.span.end + 14])[:1],
                )
                role = (
                    "says"
                    if SPEECH_VERBS.intersection(lead + tail)
                    else "to"
                    if lead in (["to"], ["at"], ["towards"])
                    else ""
                )
                breaks = breaks_in(text, at, start) if at < start else breaks_in(text, end, at)
                place = f"{'before' if at < start else 'between' if at < end else 'after'} {min(breaks, 2)} {role}"
            traits[who, place] = None
        for who, place in traits:
            self._traits[who].append(place)

    def settle(self, span: Span, people: Iterable[CharacterId]) -> None:
        if people := frozenset(people):
            step = Step(people, kind_of(self._text, span), self._quotation.speaker, 0, span.start)
            self._trail = [step, *self._trail[:_TRAIL]]

    def options(self, span: Span) -> tuple[Features, Options]:
        """What the mention is like, and the evidence for each set of people that it could mean."""
        text = self._text
        words = words_of(span.of(text)) or [""]
        form = kind_of(text, span)
        noun = _noun(words)
        kind = form
        options: Options = defaultdict(list)
        if form in ("call", "phrase"):
            kind = self._propose_by_words(span, words, options)
        gender = {"he": "M", "she": "F"}.get(kind) or (
            "U"
            if kind in ("you", "we", "they")
            else NOUNS.get(noun) or name_gender(" ".join(w for w in words if w not in EPITHETS))
        )
        if kind != "you":
            key = form if form == kind else " ".join(span.of(text).lower().split())
            for label, whose in (("own", self._quotation.speaker), ("any", None)):
                for people, usual in self._memory.recall(whose, key):
                    options[people].append(f"meant {label} {usual}")
        self._propose_present(kind, form, options)
        self._propose_earlier(span, kind, form, gender, options)
        for people, features in options.items():
            features += self._describe(people, span, kind, gender)
        lead, tail = (
            words_of(text[max(0, span.start - 20) : span.start])[-1:],
            words_of(text[span.end : span.end + 24])[:2],
        )
        shared = [
            f"is {kind}",
            f"is {kind} {form}",
            f"first {words[0]}",
            f"noun {noun}",
            f"listeners {min(len(self._addressees), 4)}",
            self._turn,
            *(f"{kind} lead {word}" for word in lead),
            *(f"{kind} tail {word}" for word in tail),
        ]
        return shared, options

    def _propose_by_words(self, span: Span, words: list[str], options: Options) -> str:
        """Propose whom a name or noun phrase points at, and tell which kind it is."""
        cast = self._cast
        names = cast.names.find(self._text, span)
        last = words[-2] if words[-1] == "s" and len(words) > 1 else words[-1]
        noun = _noun(words)
        owners: Iterable[CharacterId] = self._speaker
        if words[0] in ("your", "yer", "thy"):
            owners = self._quotation.addressees[:4]
        elif words[0] in ("his", "her"):
            gender = "M" if words[0] == "his" else "F"
            singles = (
                who
                for step in self._trail
                if len(step.people) == 1 and step.kind not in ("you", "call")
                for who in step.people
            )
            owners = [who for who in singles if cast.genders.get(who) == gender][:1]
        elif names and "s" in words[:-1]:
            owners, names = names[0].candidates[:1], names[1:]
        for name in names[-1:]:
            for rank, who in enumerate(name.candidates[:8]):
                options[frozenset([who])].append(
                    f"named {name.listed} {name.proper} {min(rank, 2)} {len(name.candidates) > 1}"
                )
        for who in list(cast.bearers.get(last, ()))[:8]:
            options[frozenset([who])].append(f"bears {cast.titles.get(who) == words[0]}")
        if noun:
            for owner in owners:
                for people, usual in self._memory.recall(owner, f"has {noun}"):
                    options[people].append(f"relation {usual}")
                if noun in KINSHIP and not names:
                    for who in cast.family(owner):
                        options[frozenset([who])].append(f"family {cast.titles.get(who)}")
        stem = next((s for s in (last.removesuffix("s"), last.removesuffix("es")) if s in cast.bearers), None)
        if stem and last not in NOUNS and ((stem != last and not names) or "and" in words):
            family = cast.bearers[stem]
            options[frozenset(family)].append("whole family")
            if couple := frozenset(
                who for who in family if cast.titles.get(who) in ("mr", "mrs", "sir", "lady", "colonel")
            ):
                options[couple].append("couple")
            return "several"
        if noun in PLURAL_NOUNS or "and" in words or words[-1] in ("all", "both", "two", "three"):
            return "several"
        return "name" if names and names[-1].proper else "noun" if noun else "other"

    def _propose_present(self, kind: str, form: str, options: Options) -> None:
        speaker, addressees = self._speaker, self._addressees
        listeners = self._quotation.addressees[:12]
        proposed = [addressees]
        if kind == "we":
            proposed = [speaker, speaker | addressees, *(speaker | {who} for who in listeners)]
        elif kind != "name" or not options:
            proposed += [frozenset([who]) for who in listeners]
        if kind in ("you", "other", "noun"):
            proposed += [
                frozenset([who])
                for who, traits in self._traits.items()
                if traits and traits[0].startswith("spoke 0")
            ]
        for people in filter(None, proposed):
            options[people]

    def _propose_earlier(self, span: Span, kind: str, form: str, gender: str, options: Options) -> None:
        genders = self._cast.genders
        opposite = {"M": "F", "F": "M"}.get(gender)
        plural = kind in ("we", "they", "several")
        second = kind == "you" or (form == "call" and kind != "name")
        steps: dict[People, Step] = {}
        counts: Counter[People] = Counter()
        for step in self._trail:
            if second:
                fits = (step.kind in ("you", "call") and step.speaker == self._quotation.speaker) or (
                    step.kind == "we" and step.back < 2
                )
            elif len(step.people) == 1:
                fits = step.kind not in ("you", "call") and genders.get(next(iter(step.people))) != opposite
            else:
                fits = plural
            if fits:
                steps.setdefault(step.people, step)
                counts[step.people] += 1
        singles: list[CharacterId] = []
        rank = 0
        for people, step in steps.items():
            distance = (
                f"{band(step.back, 1, 2, 3, 5, 9)} {band(span.start - step.position, 40, 120, 400, 1500)}"
            )
            if plural and len(people) == 1 and step.kind != "we":
                if len(singles) < 3 and not people <= self._speaker:
                    singles += people
                    if kind == "we":
                        options[people | self._speaker].append(f"with mentioned {len(singles)} {distance}")
                continue
            if people in options or (
                rank < _NEARBY
                and (kind != "name" or not options)
                and (kind != "we" or self._speaker <= people)
            ):
                own = step.speaker == self._quotation.speaker
                options[people] += [
                    f"earlier {min(rank, 4)} {step.kind}",
                    f"earlier {step.kind} {own} {min(step.back, 3)}",
                    f"distance {distance}",
                    f"often {band(counts[people], 2, 3, 6, 12)}",
                ]
                rank += 1
        if kind in ("they", "several") and len(singles) > 1:
            options[frozenset(singles[:2])].append("last two")
            options[frozenset(singles[::2])].append("first and third")
            options[frozenset(singles)].append("last three")
        if second or plural or (kind == "name" and options):
            return
        ahead = [who for at, who in self._named if at > span.start and genders[who] != opposite]
        behind = [who for at, who in reversed(self._named) if at < span.start and genders[who] != opposite]
        for label, named in (("behind", behind), ("ahead", ahead)):
            for rank, who in enumerate(
                list(dict.fromkeys(who for who in named if who not in self._speaker))[:3]
            ):
                options[frozenset([who])].append(f"{label} {rank}")

    def _describe(self, people: People, span: Span, kind: str, gender: str) -> Features:
        others = people - self._speaker
        hearing = (
            "all"
            if others == self._addressees
            else "some"
            if others <= self._addressees
            else "none"
            if others.isdisjoint(self._addressees)
            else "mixed"
        )
        features = [
            f"{kind} {min(len(people), 4)} {len(others) < len(people)} {hearing}",
            f"role {len(others) < len(people)} {hearing}",
        ]
        if len(others) == 1:
            (who,) = others
            features.append(f"gender {gender} {self._cast.genders.get(who)}")
            features += self._traits.get(who, ())
            last = next((step for step in self._trail[:12] if step.people == others), None)
            if last is not None:
                features.append(
                    f"last as {last.kind} {min(last.back, 3)} {last.speaker == self._quotation.speaker}"
                )
            asked = next(
                (step for step in self._trail[:12] if step.speaker == who and step.kind in ("you", "call")),
                None,
            )
            if asked is not None:
                features.append(f"their you {asked.people == self._speaker} {min(asked.back, 3)}")
        return features
