"""Muzny et al. (2017), as section 5.1.1 of the PDNC paper gives it: quotation to mention, then to character.

Each reason begins with the name of the sieve that applied.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from annotator.scheme import Candidate, CharacterId
from annotator.suggest.lexicon import EPITHETS, PERSON_NOUNS, wordset
from annotator.suggest.passages import NAME, Token, sentences
from annotator.suggest.scene import Scene
from annotator.suggest.speakers.discourse import Discourse, Setting, gender_implied, is_mention, read_through
from annotator.suggest.verbs import SPEECH_VERBS

Link = (
    Token | CharacterId | None
)  # A mention or, from the sieves that look at other quotations, its character.

_MODIFIERS = EPITHETS | wordset("the his her my")


def rank(scene: Scene, wanted: range) -> Iterator[Sequence[Candidate]]:
    return read_through(scene, wanted, _choose)


def _trigram(discourse: Discourse, setting: Setting) -> Link:
    """Quotation, mention and verb, or quotation, verb and mention. Among several parts, a name comes first."""
    mentions = []
    for _, after in setting.edges():
        words = [token for token in after[:7] if token.word not in _MODIFIERS and token.word not in ",—"]
        if len(words) > 2 and words[2].word == NAME and words[1].word in PERSON_NOUNS:
            del words[1]  # "said his sister Jane"
        for verb, mention in (words[:2], words[1::-1]) if len(words) > 1 else ():
            if verb.word in SPEECH_VERBS and is_mention(mention):
                mentions.append(mention)
    return min(mentions, key=lambda mention: mention.word != NAME, default=None)


def _subject_of_speech_verb(discourse: Discourse, setting: Setting) -> Link:
    """The network that finds speech tags stands in for the paper's dependency parser."""
    return setting.tag.subject


def _single_mention(discourse: Discourse, setting: Setting) -> Link:
    mentions = list(filter(is_mention, setting.narration))
    return mentions[0] if len(mentions) == 1 else None


def _vocative(discourse: Discourse, setting: Setting) -> Link:
    calls = discourse.settings[-1].calls if discourse.settings and setting.breaks == 1 else []
    return calls[-1] if calls else None


def _paragraph_final_mention(discourse: Discourse, setting: Setting) -> Link:
    sentence = sentences(setting.lead)[-1] if setting.lead and setting.closes_paragraph else []
    return next(filter(is_mention, reversed(sentence)), None)


def _conversation(discourse: Discourse, setting: Setting) -> Link:
    uninterrupted = (
        setting.breaks == 1
        and not setting.lead
        and discourse.settings[-1:]
        and discourse.settings[-1].breaks == 1
    )
    return discourse.speaker(2) if uninterrupted else None


def _loose_conversation(discourse: Discourse, setting: Setting) -> Link:
    return discourse.speaker(1 if setting.follows_in_paragraph else 2) if setting.breaks <= 3 else None


def _most_common_mention(discourse: Discourse, setting: Setting) -> Link:
    nearby = Counter(who for who, _ in list(discourse.appearances)[-20:])
    return max(nearby, key=nearby.__getitem__, default=None)


# With the probability that each reports. These only rank the sieves, and are not calibrated.
SIEVES: dict[str, tuple[Callable[[Discourse, Setting], Link], float]] = {
    "Trigram": (_trigram, 0.9),
    "Subject of a speech verb": (_subject_of_speech_verb, 0.8),
    "Single mention": (_single_mention, 0.65),
    "Vocative": (_vocative, 0.65),
    "Paragraph-final mention": (_paragraph_final_mention, 0.5),
    "Conversational pattern": (_conversation, 0.5),
    "Loose conversational pattern": (_loose_conversation, 0.4),
    "Most common mention": (_most_common_mention, 0.3),
}


def _choose(discourse: Discourse, setting: Setting) -> list[Candidate]:
    for name, (sieve, probability) in SIEVES.items():
        link = sieve(discourse, setting)
        who = _character(discourse, setting, link) if isinstance(link, Token) else link
        if who is not None:
            return [
                Candidate(
                    who,
                    probability,
                    f"{name}: “{link.word}”" if isinstance(link, Token) and not link.characters else name,
                )
            ]
    return []


def _character(discourse: Discourse, setting: Setting, mention: Token) -> CharacterId | None:
    """The second stage: by name, by an antecedent in the paragraph, by the conversation, or the latest that fits."""
    if who := discourse.bearer(mention):
        return who
    gender = gender_implied(mention)
    in_paragraph = (
        t for t in setting.narration if t.start < mention.start and t.characters and not t.possessive
    )
    talking = [discourse.speaker(1)] if setting.follows_in_paragraph else []
    called = discourse.settings[-1].calls[-1:] if discourse.settings and setting.breaks == 1 else []
    turn = [discourse.speaker(2)] if setting.breaks <= 2 else []
    latest = [who for who, _ in reversed(discourse.appearances)]
    others = (
        who for who in (*called, *turn, *latest[:6]) if who != discourse.speaker(1) or setting.breaks > 1
    )
    options = chain(
        talking, map(discourse.bearer, in_paragraph), others, reversed(discourse.speakers[-6:]), latest
    )
    return next((who for who in options if discourse.fits(who, gender) and who not in setting.calls), None)
