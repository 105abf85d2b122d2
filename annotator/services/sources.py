"""The annotations that someone may export or study: gold, and the layers that they may see."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.urls import reverse

from annotator.models import Layer, Novel, User
from annotator.scheme import InputError
from annotator.services.gold import Gold, current_gold, has_gold, imported_gold
from annotator.services.layers import read_layer

GOLD = "gold"
DRAFT = "draft"


@dataclass(frozen=True)
class Source:
    novel: Novel
    layer: Layer | None  # Gold has none, because it may be worked out from the annotators' layers.

    @property
    def key(self) -> str:
        """What chooses it within its novel."""
        if self.layer is None:
            return GOLD
        return DRAFT if self.layer.kind == Layer.Kind.DRAFT else str(self.layer.pk)

    @property
    def group(self) -> str:
        """What chooses it together with its like in a project's other novels."""
        return f"@{self.layer.name}" if self.layer and self.layer.kind == Layer.Kind.ANNOTATOR else self.key

    @property
    def label(self) -> str:
        return self.layer.name if self.layer else "Gold"

    def link(self) -> str:
        """The address of the page that shows it, ready for an `at` parameter."""
        layer = self.layer or imported_gold(self.novel)
        return (
            f"{layer.get_absolute_url()}?"
            if layer
            else f"{reverse('settle', args=[self.novel.pk])}?listing=all&"
        )

    def read(self) -> Gold:
        """The annotations that count, and what is left out of them."""
        if self.layer is None:
            return current_gold(self.novel)
        annotations = read_layer(self.layer)
        return Gold(annotations.merged() if self.key == DRAFT else annotations.answers())


def sources_of(novels: Iterable[Novel], user: User | None) -> list[Source]:
    """Gold first, then people's layers, then drafts. Without a user, as for a command, there is no limit."""
    by_id = {novel.pk: novel for novel in novels}
    if user is None:
        layers, reviewed = Layer.objects.exclude(kind=Layer.Kind.PRACTICE), set(by_id)
    else:
        layers = Layer.objects.visible_to(user)
        reviewed = set(Novel.objects.reviewed_by(user).values_list("pk", flat=True))
    gold = [Source(novel, None) for novel in by_id.values() if novel.pk in reviewed and has_gold(novel)]
    rest = layers.filter(novel__in=by_id).exclude(kind=Layer.Kind.GOLD).order_by("kind", "pk")
    return gold + [Source(by_id[layer.novel_id], layer) for layer in rest]


def choose(sources: list[Source], choice: str) -> list[Source]:
    """Those that a key, a group or an annotator's bare name stands for."""
    for wanted in (choice, f"@{choice}")[: 1 if choice in (GOLD, DRAFT) else 2]:
        if chosen := [source for source in sources if wanted in (source.key, source.group)]:
            return chosen
    missing = f"no {choice} yet" if choice in (GOLD, DRAFT) else f"no layer “{choice}”"
    others = ", ".join(dict.fromkeys(source.group.removeprefix("@") for source in sources))
    raise InputError(f"There is {missing} that you may see." + (f" There is: {others}." if others else ""))


def choose_one(sources: list[Source], choice: str) -> Source:
    first, *others = chosen = choose(sources, choice)
    if others:
        raise InputError(
            f"{first.label} has several layers. Choose one of {', '.join(s.key for s in chosen)}."
        )
    return first


def choices(sources: list[Source], *, whole_project: bool) -> dict[str, str]:
    """Labels by key, for a menu."""
    if whole_project:
        return {source.group: source.label for source in sources if not source.group.isdigit()}
    labels = [source.label for source in sources]
    return {s.key: s.label if labels.count(s.label) == 1 else f"{s.label} (layer {s.key})" for s in sources}
