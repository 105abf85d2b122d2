"""Between a layer's rows and the scheme's values."""

from collections.abc import Iterable

import msgspec
from django.db import transaction
from django.db.models import Count, F, Q
from django.utils import timezone

from annotator.models import Layer, Novel, StoredCharacter, StoredQuotation, User
from annotator.scheme import Annotations, Character, Quotation, Span

_CHARACTER = msgspec.json.Decoder(Character)
_QUOTATION = msgspec.json.Decoder(Quotation)


class Progress(msgspec.Struct, frozen=True):
    quotations: int = 0
    confirmed: int = 0
    flagged: int = 0

    @property
    def percent(self) -> int:
        return 100 * self.confirmed // self.quotations if self.quotations else 0


def read_characters(layer: Layer) -> tuple[Character, ...]:
    return tuple(map(_CHARACTER.decode, layer.characters.order_by("pk").values_list("value", flat=True)))


def read_quotations(layer: Layer, within: Span | None = None, **filters: object) -> tuple[Quotation, ...]:
    rows = layer.quotations.filter(**filters).order_by("start")
    if within is not None:
        rows = rows.filter(start__lt=within.end, end__gt=within.start)
    return tuple(map(_QUOTATION.decode, rows.values_list("value", flat=True)))


def read_layer(layer: Layer, within: Span | None = None) -> Annotations:
    """The whole character list, and the quotations that overlap `within`."""
    # Quotations first: a character added meanwhile is then in the list before anything names it.
    quotations = read_quotations(layer, within)
    return Annotations(read_characters(layer), quotations)


@transaction.atomic
def write_layer(layer: Layer, annotations: Annotations) -> None:
    """Replace everything in a layer. A person's own work changes through edits, never through this."""
    mark_changed(layer)
    layer.characters.all().delete()
    layer.quotations.all().delete()
    characters = (StoredCharacter.of(layer, character) for character in annotations.characters)
    quotations = (StoredQuotation.of(layer, quotation) for quotation in annotations.quotations)
    StoredCharacter.objects.bulk_create(characters, batch_size=1000)
    StoredQuotation.objects.bulk_create(quotations, batch_size=1000)
    layer.refresh_from_db(fields=["revision", "changed_at"])


def mark_changed(layer: Layer, **conditions: object) -> bool:
    """Raise the revision, if the conditions hold. This also locks the layer's row until the transaction ends."""
    row = Layer.objects.filter(pk=layer.pk, **conditions)
    return bool(row.update(revision=F("revision") + 1, changed_at=timezone.now()))


@transaction.atomic
def create_layer(
    novel: Novel, kind: Layer.Kind, name: str, annotations: Annotations, *, owner: User | None = None
) -> Layer:
    keep = novel.layers.filter(kind=Layer.Kind.DRAFT, keeps_draft=True).exists()
    layer = Layer.objects.create(novel=novel, kind=kind, name=name, owner=owner, keeps_draft=keep)
    write_layer(layer, annotations)
    return layer


@transaction.atomic
def write_draft(novel: Novel, annotations: Annotations, *, keep: bool = False) -> Layer:
    """Set the novel's draft. The copies that annotators already have stay as they are."""
    layer, _ = Layer.objects.update_or_create(
        novel=novel, kind=Layer.Kind.DRAFT, defaults={"name": "Draft", "keeps_draft": keep}
    )
    write_layer(layer, annotations)
    return layer


def progress_of(layers: Iterable[Layer]) -> dict[int, Progress]:
    """Each layer's counts by its id, in one query."""
    progress = {layer.pk: Progress() for layer in layers}
    counts = (
        StoredQuotation.objects.filter(layer__in=list(progress))
        .values_list("layer")
        .annotate(
            total=Count("start"),
            done=Count("start", filter=Q(status="confirmed")),
            unsure=Count("start", filter=Q(flagged=True)),
        )
    )
    return progress | {layer: Progress(total, done, unsure) for layer, total, done, unsure in counts}
