"""Trains the outline's scorers on annotated novels."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from annotator.scheme import Annotations, CharacterId
from annotator.suggest import weights
from annotator.suggest.aliases import Gathering, Person
from annotator.suggest.cast import find_characters, find_forms
from annotator.suggest.lexicon import words_of
from annotator.suggest.marks import detect_style
from annotator.suggest.mentions import CONTEXT, MentionSuggester
from annotator.suggest.roster import Roster
from annotator.suggest.scorer import Question
from annotator.suggest.stretches import Stretch, find_stretches, joining_features, speech_features
from training.scorers import Choice, Settings, fit, yes_or_no


class Recipe(NamedTuple):
    choices: Callable[[str, Annotations], Iterator[Choice]]
    settings: Settings


def train_outline(novels: Sequence[tuple[str, Annotations]], out: Path) -> None:
    """Write each scorer's weights into `out`. The later scorers see what the earlier ones draft."""
    with weights.using(out):
        for question, recipe in RECIPES.items():
            fit((recipe.choices(*gold) for gold in novels), recipe.settings).save(out, question)


def _owners(gold: Annotations, stretches: Sequence[Stretch]) -> list[list[str]]:
    """For each stretch, the quotations that have a part in it."""
    parts = sorted((part, quotation.id) for quotation in gold.quotations for part in quotation.parts)
    middles = [(part.start + part.end) // 2 for part, _ in parts]
    return [
        [owner for _, owner in parts[bisect_left(middles, start) : bisect_left(middles, end)]]
        for start, end in (stretch.marked.span for stretch in stretches)
    ]


def _speech_choices(text: str, gold: Annotations) -> Iterator[Choice]:
    stretches = find_stretches(text, detect_style(text))
    return map(yes_or_no, speech_features(text, stretches), map(bool, _owners(gold, stretches)))


def _joining_choices(text: str, gold: Annotations) -> Iterator[Choice]:
    stretches = find_stretches(text, detect_style(text))
    spoken = [pair for pair in zip(stretches, _owners(gold, stretches), strict=True) if pair[1]]
    for (first, earlier), (second, later) in pairwise(spoken):
        if first.number == second.number:
            yield yes_or_no(joining_features(text, first, second), earlier[-1] == later[0])


def _alias_choices(text: str, gold: Annotations) -> Iterator[Choice]:
    gathering = Gathering(*find_forms(text, [quotation.parts for quotation in gold.quotations]))
    active = {who for quotation in gold.quotations for who in (quotation.speaker, *quotation.addressees)}
    listed = {tuple(words_of(name)): c.id for c in gold.characters if c.id in active for name in c.names}
    hosts: dict[CharacterId, Person] = {}
    for form in gathering.newcomers:
        words = tuple(words_of(next(iter(form.forms))))
        who = _bearer(text, gold, form, words) or listed.get(words)
        if who is None:
            continue
        options, host = gathering.options(form), hosts.get(who)
        if len(options) > 1:
            choice = Choice(list(options.values()), list(options).index(host if host in options else None))
            yield from [choice] * (1 + (form.usage.count >= 10))
        gathering.settle(form, host)
        hosts.setdefault(who, form)


def _bearer(text: str, gold: Annotations, form: Person, words: tuple[str, ...]) -> CharacterId | None:
    """Whom gold mostly gives a form's tags and mentions. Its lists of aliases are far from complete."""
    votes = Counter(gold.quotations[turn].speaker for turn in sorted(form.usage.turns))
    for number in sorted(form.usage.spoken):
        for mention in gold.quotations[number].mentions:
            if len(mention.referents) == 1 and tuple(words_of(mention.span.of(text))) == words:
                votes.update(mention.referents)
    return max(votes, key=votes.__getitem__, default=None)


def _mention_choices(text: str, gold: Annotations) -> Iterator[Choice]:
    """Every third quotation is seen as a draft sees it: with a drafted list, and no answers to learn from."""
    fresh = MentionSuggester(
        text, Roster(find_characters(text, [quotation.parts for quotation in gold.quotations]))
    )
    taught = MentionSuggester(text, Roster(gold.characters))
    for number, quotation in enumerate(gold.quotations):
        spans = {mention.span.trimmed(text) for mention in quotation.mentions}
        for phrase in (taught if number % 3 else fresh).spans.possible(quotation):
            yield yes_or_no(phrase.features, phrase.span in spans)
        taught.learn(quotation)


def _referent_choices(text: str, gold: Annotations) -> Iterator[Choice]:
    fresh, taught = (
        MentionSuggester(text, Roster(gold.characters)),
        MentionSuggester(text, Roster(gold.characters)),
    )
    for number, quotation in enumerate(gold.quotations):
        before = gold.quotations[max(0, number - CONTEXT) : number]
        context = (taught if number % 5 else fresh).context(quotation, before)
        for mention in sorted(quotation.mentions, key=lambda mention: mention.span):
            span = mention.span.trimmed(text)
            shared, options = context.options(span)
            if len(options) > 1 and (right := frozenset(mention.referents)) in options:
                yield Choice(list(options.values()), list(options).index(right), shared)
            context.settle(span, mention.referents)
        taught.learn(quotation)


RECIPES: dict[Question, Recipe] = {
    "speech": Recipe(_speech_choices, Settings(width=16, epochs=3, dropout=0.25)),
    "joining": Recipe(_joining_choices, Settings(width=16, epochs=4, dropout=0.15)),
    "alias": Recipe(_alias_choices, Settings(width=4, epochs=12, dropout=0.1)),
    "mention": Recipe(_mention_choices, Settings(width=24, epochs=3, dropout=0.1)),
    "referent": Recipe(_referent_choices, Settings(width=32, epochs=4, dropout=0.1)),
}
