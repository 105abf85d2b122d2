"""The annotations that someone may export or study: gold, and the layers that they may see."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from annotator.models import Layer, Novel, User
from annotator.scheme import InputError
from annotator.services.gold import Work, current_gold, gold_layer, has_gold, joined, work_in

GOLD = "gold"
DRAFT = "draft"


@dataclass(frozen=True)
class Source:
    novel: Novel
    layer: Layer | None  # None stands for gold, which is brought up to date when it is read.
    further: tuple[Layer, ...] = ()  # The same annotator's, for other chapters.

    @property
    def key(self) -> str:
        """What chooses it within its novel."""
        if self.layer is None:
            return GOLD
        if self.further:
            return f"@{self.layer.name}"
        return DRAFT if self.layer.kind == Layer.Kind.DRAFT else str(self.layer.pk)

    @property
    def group(self) -> str:
        """What chooses it together with its like in a project's other novels."""
        return f"@{self.layer.name}" if self.layer and self.layer.kind == Layer.Kind.ANNOTATOR else self.key

    @property
    def label(self) -> str:
        return self.layer.name if self.layer else "Gold"

    def linker(self) -> Callable[[int], str]:
        """Gives the address at which the workspace shows an offset."""
        first = self.layer or gold_layer(self.novel)
        others = [(layer.assignment.span, layer) for layer in self.further]

        def link(at: int) -> str:
            layer = next((layer for span, layer in others if span.start <= at < span.end), first)
            return f"{layer.get_absolute_url()}?at={at}"

        return link

    def read(self) -> Work:
        """The annotations that count, and what is left out of them."""
        if self.layer is None:
            return current_gold(self.novel)
        return joined([work_in(layer) for layer in (self.layer, *self.further)])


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
    by_person: dict[object, list[Layer]] = {}
    for layer in rest:
        is_assigned = layer.kind == Layer.Kind.ANNOTATOR and layer.owner_id
        by_person.setdefault((layer.novel_id, layer.owner_id) if is_assigned else layer.pk, []).append(layer)
    return gold + [Source(by_id[first.novel_id], first, tuple(more)) for first, *more in by_person.values()]


def choose(sources: list[Source], choice: str) -> list[Source]:
    """Those that a key, a group or an annotator's bare name stands for."""
    for source in sources:
        for layer in (source.layer, *source.further) if source.further else ():
            if layer and choice == str(layer.pk):  # A layer's own number means that range alone.
                return [Source(source.novel, layer)]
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
