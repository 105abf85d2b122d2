"""Putting a file's annotations in the place of gold, and taking them out again."""

from collections.abc import Collection

from msgspec.structs import replace

from annotator.agreement.verdicts import Imported, Territory, fused
from annotator.models import Novel, User
from annotator.scheme import Annotations, InputError, Span
from annotator.services.consensus.comparing import NovelLayers, locked, new_id
from annotator.services.consensus.gold_edits import GoldEdit
from annotator.services.consensus.records import (
    IMPORTED,
    Link,
    accepted_key,
    link_key,
    named_key,
    read_verdicts,
)
from annotator.services.layers import read_quotations


def import_gold(
    novel: Novel, gold: Annotations, chapters: Collection[int], by: User | None, *, replacing: bool
) -> None:
    """`chapters` are those that it covers. Whatever it replaces comes back if `by` undoes it."""
    with locked(novel) as layers:
        edit, records = GoldEdit(layers), layers.records
        verdicts = read_verdicts(layers.gold, Span(0, novel.length))
        is_begun = bool(verdicts or records.imported or records.named)
        if is_begun and not replacing:
            raise InputError(f"{novel} has gold already. To put this in its place, choose to replace it.")
        gold = _with_known_ids(layers, gold)
        for layer, links in layers.links.items():  # Gold's merges go, but not what they said of who is who.
            side = str(layer.pk)
            merged = (who for who, person in links.items() if person != records.links[side][who])
            edit.records |= {link_key(side, who): Link(side, who, links[who]) for who in merged}
        edit.records |= dict.fromkeys(
            [*verdicts, *map(named_key, records.named), *map(accepted_key, records.accepted)]
        )
        covered = [novel.chapters[chapter].span for chapter in chapters]
        spans = fused([*covered, *(part for quotation in gold.quotations for part in quotation.parts)])
        edit.records[IMPORTED] = Imported(
            _joined(spans), tuple(character.id for character in gold.characters)
        )
        edit.characters |= dict.fromkeys(layers.gold_characters) | {c.id: c for c in gold.characters}
        edit.quotations |= dict.fromkeys(layers.gold.quotations.values_list("key", flat=True))
        edit.quotations |= {quotation.id: quotation for quotation in gold.quotations}
        # A novel's first gold is its starting point, which one undo too many must not wipe out.
        edit.write("Import gold", by, undoable=is_begun or bool(layers.annotators))


def _joined(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """With neighbouring chapters as one stretch, so that it still holds them if they are cut anew."""
    joined: list[Span] = []
    for span in spans:
        joined.append(Span(joined.pop().start, span.end) if joined and joined[-1].end == span.start else span)
    return tuple(joined)


def _with_known_ids(layers: NovelLayers, gold: Annotations) -> Annotations:
    """Whoever is known already keeps their id, so that the annotators' entries still stand for them."""
    taken = {person for links in layers.links.values() for person in links.values()} | {
        *layers.gold_characters
    }
    ids = {c.id: new_id() if c.id in taken else c.id for c in gold.characters}
    ids |= layers.register(merged=True).match(gold.characters, {})
    return Annotations(
        tuple(replace(character, id=ids[character.id]) for character in gold.characters),
        tuple(quotation.recast(ids.__getitem__) for quotation in gold.quotations),
    )


def drop_import(edit: GoldEdit) -> None:
    """The corrections that leads have made since then stay."""
    layers = edit.layers
    if layers.records.imported is None:
        raise InputError("This novel has no imported gold.")
    verdicts = read_verdicts(layers.gold, Span(0, layers.novel.length))
    decided = Territory(verdicts.values(), None, layers.novel.text)
    imported = Territory((), layers.records.imported, layers.novel.text)
    quotations = read_quotations(layers.gold)
    edit.quotations |= {q.id: None for q in quotations if imported.holds(q) and not decided.holds(q)}
    edit.records[IMPORTED] = None
