"""Agreement in a novel or a project: on the stored blind answers, or on the layers as they now are."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from annotator.agreement.comparison import Comparison
from annotator.agreement.figures import Figures, figures, table
from annotator.agreement.headline import Headline, Scope, headline
from annotator.agreement.matching import identify
from annotator.agreement.observations import Observation, observe
from annotator.agreement.sides import PersonId, Side
from annotator.models import Novel
from annotator.models.consensus import BlindAnswers
from annotator.scheme import Annotations
from annotator.services.consensus.comparing import NovelLayers, given_in, locked

Progress = Callable[[float], object]


class _Observed(NamedTuple):
    observations: list[Observation]
    names: dict[PersonId, str]
    scope: Scope


def has_blind_answers(novel: Novel) -> bool:
    """Of two annotators in one chapter."""
    seen: set[int] = set()
    for chapters in BlindAnswers.objects.filter(layer__novel=novel).values_list("chapters", flat=True):
        if not seen.isdisjoint(chapters):
            return True
        seen.update(chapters)
    return False


def figures_of(novel: Novel, *, blind: bool, progress: Progress = lambda done: None) -> Figures:
    observations, names, scope = _observed(novel, blind)
    progress(0.5)
    titles = [chapter.title for chapter in novel.chapters]
    return figures(observations, titles, names, scope)


def project_headline(novels: Sequence[Novel], progress: Progress = lambda done: None) -> Headline:
    """The blind answers of these novels, pooled."""
    pooled: list[Observation] = []
    scopes = []
    for at, novel in enumerate(novels):
        observed = _observed(novel, True)
        pooled += [replace(seen, novel=novel.pk) for seen in observed.observations]
        scopes += [observed.scope] if observed.observations else []
        progress((at + 1) / (len(novels) + 1))
    overall, unaided = table(pooled), table(seen for seen in pooled if seen.unaided)
    covered, chapters = sum(each.covered for each in scopes), sum(each.chapters for each in scopes)
    return headline(
        pooled, overall, unaided, Scope(covered, chapters, True, any(each.corrected for each in scopes))
    )


def _observed(novel: Novel, blind: bool) -> _Observed:
    with locked(novel) as layers:
        sides, corrected = _blind_sides(layers) if blind else _present_sides(layers)
        names = {side.persons[c.id]: c.name for side in reversed(sides) for c in side.annotations.characters}
    # Two novels may give one id to different people.
    sides = [replace(side, persons={k: f"{novel.pk}/{v}" for k, v in side.persons.items()}) for side in sides]
    names = {f"{novel.pk}/{who}": name for who, name in names.items()}
    observations = observe(Comparison(novel.text, sides, novel.chapters))
    through = Counter(chapter for side in sides if blind or side.finished for chapter in side.chapters or ())
    covered = {seen.chapter for seen in observations} | {chapter for chapter, n in through.items() if n > 1}
    scope = Scope(len(covered) if observations else 0, len(novel.chapters), blind, corrected)
    return _Observed(observations, names, scope)


def _present_sides(layers: NovelLayers) -> tuple[list[Side], bool]:
    """The compared layers, and whether a lead has changed who is who. Only a lead's links have a version."""
    moved = layers.gold.records.filter(key__startswith="link:").exclude(version="")
    return layers.sides(layers.whole_novel), bool(layers.merged_into) or moved.exists()


def _blind_sides(layers: NovelLayers) -> tuple[list[Side], bool]:
    """A side for each set of stored answers, and whether a lead has changed who is who in them since."""
    by_id = {layer.pk: layer for layer in layers.annotators}
    rows = list(BlindAnswers.objects.filter(layer__in=layers.annotators))
    answers = [msgspec.json.decode(row.annotations, type=Annotations) for row in rows]
    links = [row.persons | layers.links[by_id[row.layer_id]] for row in rows]
    given = given_in(layers.annotators, layers.whole_novel)
    identities = identify((own.characters, linked) for own, linked in zip(answers, links, strict=True))
    sides, moves = [], set()
    for row, own, linked, (persons, absorbed) in zip(rows, answers, links, identities, strict=True):
        layer, merged = by_id[row.layer_id], own.merged()
        sides.append(
            Side(
                str(row.pk),
                row.annotator if layer.owner_id else layers.names[layer],  # A newcomer may have its name.
                merged,
                persons,
                absorbed,
                set(row.chapters),
                row.finished,
                given.get(layer.pk),
                layers.unaided[layer.pk],
            )
        )
        named = set[str]().union(*(quotation.characters() for quotation in merged.quotations))
        moves |= {(row.persons[who], linked[who]) for who in named}
    # Only a join or a parting changes the figures, and either makes the moves other than one to one.
    return sides, any(len(set(persons)) < len(moves) for persons in zip(*moves, strict=True))
