"""The evidence on who speaks one quotation, as named features. The conversation network weighs them."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from annotator.scheme import CharacterId, Gender
from annotator.suggest.lexicon import (
    ADDRESS_TERMS,
    COMMON_WORDS,
    EPITHETS,
    FIRST_PERSON,
    KINSHIP,
    PERSON_NOUNS,
    PRONOUNS,
    TITLES,
    name_gender,
    words_of,
)
from annotator.suggest.passages import BREAK, NAME, STOPS, Passage, Token, is_call, sentences
from annotator.suggest.person_names import genders_agree
from annotator.suggest.roster import Roster
from annotator.suggest.scorer import Features, band
from annotator.suggest.tagger import word_class
from annotator.suggest.tags import Tag

GENDERS: tuple[Gender, ...] = ("M", "F", "U")
_CALLED = PERSON_NOUNS | TITLES | ADDRESS_TERMS
_MOST = 10  # Appearances that count in each stretch of narration or speech.


class Appearance(NamedTuple):
    """A word in or near the quotation that may stand for a character."""

    who: CharacterId
    role: str  # subject, tag, call, speech, before, between or after.
    features: Features


class Keys(NamedTuple):
    """What a quotation can have in common with another, and so perhaps a speaker or a listener."""

    subject: list[str]
    calls: list[str]
    names: list[str]
    words: list[str]


class Cues(NamedTuple):
    features: Features
    gendered: list[Features]  # For a character of each of GENDERS.
    appearances: list[Appearance]
    keys: Keys


def find_cues(text: str, roster: Roster, passage: Passage, tag: Tag) -> Cues:
    # The rest of the last speaker's paragraph is that quotation's evidence.
    breaks = [at for at, token in enumerate(passage.before) if token.word == BREAK]
    cut = breaks[0] if breaks and passage.before[breaks[0]].start - passage.place.previous < 400 else 0
    before = passage.before[cut:]
    lead = passage.before[breaks[-1] + 1 :] if breaks else before
    ends = (at for at, token in enumerate(passage.after) if token.word == BREAK)
    after = passage.after[: next(ends, None)]
    between = list(chain.from_iterable(passage.between))
    calls = [
        token
        for part in passage.speech
        for at, token in enumerate(part)
        if (token.characters or token.word in _CALLED) and is_call(part, at)
    ]
    appearances = [
        *_narrated(text, roster, tag, before, "before"),
        *_narrated(text, roster, tag, between, "between"),
        *_narrated(text, roster, tag, after, "after"),
        *_spoken(text, roster, passage.speech, calls),
    ]
    pointers = {
        "subject": [tag.subject] if tag.subject else [],
        "object": [t for t in (*lead, *between, *after) if t.word in ("him", "her") and tag.covers(t)],
        "call": [token for token in calls if token.word != NAME][:2],
        "lead": _pronouns(lead[::-1]),
        "opens": _pronouns(lead),
        "earlier": [] if lead else _pronouns(before[::-1]),
        "earlier opens": [] if lead else _pronouns(next(reversed(sentences(before)), [])),
        "between": _pronouns(between),
        "after": _pronouns(after),
        "spoken": _pronouns(passage.speech[0]),
    }
    genders = [(label, _gender(text, token)) for label, tokens in pointers.items() for token in tokens]
    return Cues(
        [*_setting(passage, tag, lead, after, len(breaks)), *_wording(passage.speech, calls)],
        [[f"{label} {_likeness(g, gender)}" for label, g in genders] for gender in GENDERS],
        appearances,
        _keys(text, passage, tag, calls),
    )


def _pronouns(tokens: Sequence[Token]) -> list[Token]:
    """The first pronoun, and the first that is a subject."""
    found = [token for token in tokens[:60] if token.word in PRONOUNS]
    return [*found[:1], *[token for token in found if token.word in ("he", "she")][:1]]


def _gender(text: str, token: Token) -> Gender:
    if token.word == NAME:
        return name_gender(text[token.start : token.end])
    return PRONOUNS.get(token.word) or _CALLED.get(token.word, "U")


def _likeness(word: Gender, character: Gender) -> str:
    return f"open {word == 'U'}" if "U" in (word, character) else str(word == character)


def _setting(passage: Passage, tag: Tag, lead: list[Token], after: list[Token], breaks: int) -> Features:
    place, before = passage.place, passage.before
    start = place.parts[0].start
    tagged = [token for token in chain(before, *passage.between, passage.after) if tag.covers(token)]
    heading = any(token.word == "chapter" and token.capital for token in before)
    features = [
        f"type {tag.type} {bool(tagged) and tagged[0].start < start}",
        f"subject {tag.subject and tag.subject.word}",
        f"subject class {tag.subject and word_class(tag.subject.word)}",
        f"breaks {min(breaks, 5)}",
        f"gap {band(start - place.previous, 8, 40, 120, 300, 700, 1500, 4000)}",
        f"lead {band(len(lead), 1, 4, 10, 30, 80)} {min(breaks, 2)}",
        f"trail {band(len(after), 1, 4, 10, 30)} {len(after) < len(passage.after)}",
        f"parts {min(len(place.parts), 3)}",
        f"heading {heading}",
        *(f"tag {token.word}" for token in tagged[:8]),
    ]
    near = {token.word: None for token in (*before[-14:], *after[:10]) if not tag.covers(token)}
    return [*features, *(f"near {word}" for word in near), *(f"leads {t.word}" for t in lead[-2:])]


def _wording(speech: list[list[Token]], calls: list[Token]) -> Features:
    words = [token.word for part in speech for token in part] or [""]
    return [
        f"length {band(len(words), 3, 6, 12, 25, 60, 150)}",
        f"opens {words[0]}",
        f"opens {' '.join(words[:2])}",
        f"ends {words[-1]}",
        f"asks {'?' in words} {'you' in words} {'i' in words}",
        *(f"calls {token.word}" for token in calls[:3]),
        *(f"early {word}" for word in dict.fromkeys(words[1:7])),
        *(f"late {word}" for word in dict.fromkeys(words[7:][-7:])),
    ]


def _bearers(text: str, roster: Roster, token: Token, widely: bool) -> Iterator[tuple[CharacterId, str]]:
    """Whom a word may stand for, and how surely. "Miss Hale" may be any unmarried Hale."""
    for rank, who in enumerate(token.characters[:4]):
        yield who, f"listed {token.word == NAME} {min(rank, 1)} {len(token.characters) > 1}"
    if token.word != NAME:
        holders = [who for who in roster.holders.get(token.word, ()) if who not in token.characters]
        yield from ((who, f"holder {len(holders) > 1}") for who in holders[: 4 if widely else 2])
    elif widely:
        words = words_of(text[token.start : token.end - 2 * token.possessive])
        title = words[0] if words[0] in TITLES else ""
        for who in list(roster.bearers.get(words[-1], ()))[:8]:
            if who not in token.characters and genders_agree(_gender(text, token), roster.genders[who]):
                yield who, f"namesake {bool(title)} {roster.titles.get(who, '') == title}"


def _neighbours(tokens: Sequence[Token], at: int, kind: str) -> Features:
    def word(offset: int) -> str:
        return tokens[at + offset].word if 0 <= at + offset < len(tokens) else "|"

    return [
        f"{kind} before {word(-1)}",
        f"{kind} after {word(1)}",
        f"{kind} left {word(-2)}",
        f"{kind} right {word(2)}",
        f"{kind} classes {word_class(word(-1))} {word_class(word(1))}",
        f"{kind} possessive {tokens[at].possessive}",
    ]


def _narrated(text: str, roster: Roster, tag: Tag, tokens: list[Token], zone: str) -> Iterator[Appearance]:
    """The nearest first."""
    places = [
        at
        for at, token in enumerate(tokens)
        if token.characters
        or token.word in roster.holders
        or (roster.narrators and token.word in FIRST_PERSON)
    ]
    wanted = tag.subject and PRONOUNS.get(tag.subject.word)
    fitting: list[CharacterId] = []
    for rank, at in enumerate((places[::-1] if zone == "before" else places)[:_MOST]):
        token = tokens[at]
        apart = [t.word for t in (tokens[at:] if zone == "before" else tokens[:at])]
        stops = sum(word in STOPS for word in apart)
        start = next((n + 1 for n in range(at - 1, -1, -1) if tokens[n].word in (*STOPS, BREAK)), 0)
        role = "subject" if token == tag.subject else "tag" if tag.covers(token) else zone
        first = not any(start <= other < at for other in places)
        features = [
            f"{role} {tag.type}",
            f"{role} {min(apart.count(BREAK), 3)} {min(stops, 3)}",
            f"{role} first {first} {band(at - start, 1, 3, 8)}",
            f"{zone} rank {min(rank, 4)}",
            f"{zone} words {band(len(apart), 2, 5, 10, 20, 50, 120)}",
            *_neighbours(tokens, at, "told"),
        ]
        bearers = list(_bearers(text, roster, token, role == "subject"))
        if token.word in FIRST_PERSON:
            bearers = [(who, f"narrator {token.word}") for who in roster.narrators]
        for who, how in bearers:
            extra = [f"{role} {how}"]
            if wanted and zone == "before" and genders_agree(wanted, roster.genders[who]):
                extra.append(f"antecedent {len(set(fitting) - {who})} {first}")
                fitting.append(who)
            yield Appearance(who, role, features + extra)


def _spoken(text: str, roster: Roster, speech: list[list[Token]], calls: list[Token]) -> Iterator[Appearance]:
    tokens = list(chain.from_iterable(speech))
    places = [at for at, token in enumerate(tokens) if token.characters or token in calls]
    for at in places if len(places) <= _MOST else places[: _MOST // 2] + places[-_MOST // 2 :]:
        role = "call" if tokens[at] in calls else "speech"
        features = [
            f"{role} from start {band(at, 1, 4, 12, 40)}",
            f"{role} from end {band(len(tokens) - at, 3, 6, 14, 40)}",
            f"{role} others {min(len(places), 4)}",
            *_neighbours(tokens, at, "said"),
        ]
        for who, how in _bearers(text, roster, tokens[at], role == "call"):
            yield Appearance(who, role, [*features, f"{role} {how}"])


def _keys(text: str, passage: Passage, tag: Tag, calls: list[Token]) -> Keys:
    def spelling(token: Token) -> str:
        return "".join(text[token.start : token.end - 2 * token.possessive].lower().split())

    tokens = list(chain.from_iterable(passage.speech))
    owned = [
        f"{first.word} {second.word}"
        for first, second in pairwise(tokens)
        if (first.word in ("my", "your") and second.word in KINSHIP) or first.word in EPITHETS
    ]
    described = tag.subject is not None and tag.subject.word not in PRONOUNS
    return Keys(
        subject=[spelling(tag.subject)] if tag.subject and described else [],
        calls=[spelling(token) for token in calls],
        names=[*(spelling(token) for token in tokens if token.word == NAME and token not in calls), *owned],
        words=[t.word for t in tokens[:200] if t.word.isalpha() and t.word not in COMMON_WORDS],
    )
