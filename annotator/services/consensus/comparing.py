"""A novel's layers at one moment, as the agreement package takes them."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import groupby

import msgspec
from django.db import transaction
from django.db.models import Max, Min
from msgspec.structs import replace

from annotator.agreement.matching import Identities, Register, identify
from annotator.agreement.settlement import Settlement
from annotator.agreement.sides import Given, PersonId, Side
from annotator.models import Coverage, Layer, Novel, StoredCharacter, StoredQuotation
from annotator.models.consensus import GoldRecord
from annotator.scheme import Annotations, Character, CharacterId, Quotation, Span
from annotator.scheme.coverage import chapter_at
from annotator.services.consensus.records import Link, link_key, read_records, read_verdicts, record_row
from annotator.services.layers import read_characters, read_quotations

_CHARACTER = msgspec.json.Decoder(Character)
_QUOTATION = msgspec.json.Decoder(Quotation)
_GIVEN = msgspec.json.Decoder(Given)


def new_id() -> str:
    return uuid.uuid4().hex[:12]


@contextmanager
def locked(novel: Novel) -> Iterator["NovelLayers"]:
    """A transaction in which none of the novel's layers changes. Whatever locks several starts here."""
    with transaction.atomic():
        yield NovelLayers(Novel.objects.select_for_update(no_key=True).get(pk=novel.pk))


class NovelLayers:
    """Each part is read once, so after a change to gold or to the assignments, make a new one."""

    def __init__(self, novel: Novel) -> None:
        self.novel = novel
        wanted = novel.layers.filter(kind__in=[Layer.Kind.ANNOTATOR, Layer.Kind.GOLD])
        list(wanted.select_for_update(no_key=True).values_list("pk"))
        layers = list(wanted.select_related("assignment"))
        self.annotators = [layer for layer in layers if layer.kind == Layer.Kind.ANNOTATOR]
        gold = next((layer for layer in layers if layer.kind == Layer.Kind.GOLD), None)
        self.gold = gold or novel.layers.create(kind=Layer.Kind.GOLD, name="Gold")
        self.records = read_records(self.gold)
        self.compared = [layer for layer in self.annotators if str(layer.pk) not in self.records.aside]
        self.names = dict(zip(self.annotators, distinct_names(self.annotators), strict=True))

    @cached_property
    def gold_characters(self) -> dict[CharacterId, Character]:
        return {character.id: character for character in read_characters(self.gold)}

    @cached_property
    def gold_survivors(self) -> dict[CharacterId, CharacterId]:
        return Annotations(tuple(self.gold_characters.values())).survivors()

    @cached_property
    def merged_into(self) -> set[PersonId]:
        """Those into whom a lead has merged another."""
        return {survivor for who, survivor in self.gold_survivors.items() if who != survivor}

    def person(self, linked: PersonId) -> PersonId:
        """Whom a link stands for, after the merges that a lead has made in gold."""
        return self.gold_survivors.get(linked, linked)

    @cached_property
    def characters(self) -> dict[Layer, tuple[Character, ...]]:
        lists = defaultdict(list)
        rows = StoredCharacter.objects.filter(layer__in=self.annotators).order_by("pk")
        for layer, value in rows.values_list("layer", "value"):
            lists[layer].append(_CHARACTER.decode(value))
        return {layer: tuple(lists[layer.pk]) for layer in self.annotators}

    @cached_property
    def links(self) -> dict[Layer, dict[CharacterId, PersonId]]:
        """Each layer's entries, past ones too, and their persons. Entries that are new get their link here."""
        stored = {layer: self.records.links.setdefault(str(layer.pk), {}) for layer in self.annotators}
        unlinked = [own for own in stored if any(c.id not in stored[own] for c in self.characters[own])]
        register, rows = self.register() if unlinked else Register(), []
        for layer in unlinked:
            side, characters, links = str(layer.pk), self.characters[layer], stored[layer]
            found = register.match(characters, links)
            if self.merged_into and any(c.id not in links and c.id not in found for c in characters):
                # One entry may bear the names of two whom a lead has merged.
                known = {who: self.person(linked) for who, linked in (links | found).items()}
                found |= self.register(merged=True).match(characters, known)
            fresh = {c.id: found.get(c.id) or new_id() for c in characters if c.id not in links}
            register.add(characters, fresh)
            links.update(fresh)
            rows += [record_row(self.gold, link_key(side, who), Link(side, who, fresh[who])) for who in fresh]
        GoldRecord.objects.bulk_create(rows, batch_size=1000)
        return {
            layer: {who: self.person(linked) for who, linked in own.items()} for layer, own in stored.items()
        }

    def register(self, *, merged: bool = False) -> Register:
        """Everyone whom gold or a linked entry knows.

        Unless `merged`, those whom a lead has merged stay apart, so that a new list with both follows the merge.
        """
        survivors = self.gold_survivors if merged else {}
        register = Register()
        for layer, characters in self.characters.items():
            links = self.records.links.get(str(layer.pk), {})
            register.add(characters, {who: survivors.get(linked, linked) for who, linked in links.items()})
        apart = [replace(character, merged_into=None) for character in self.gold_characters.values()]
        register.add(apart, {who: survivors.get(who, who) for who in self.gold_characters})
        return register

    @cached_property
    def identities(self) -> dict[Layer, Identities]:
        lists = ((self.characters[layer], self.links[layer]) for layer in self.annotators)
        return dict(zip(self.annotators, identify(lists), strict=True))

    @cached_property
    def revisions(self) -> dict[Layer, dict[int, int]]:
        """For each layer, the revision of each chapter that it covers."""
        revisions: dict[int, dict[int, int]] = {layer.pk: {} for layer in self.annotators}
        rows = Coverage.objects.filter(layer__in=self.annotators).values_list("layer", "chapter", "revision")
        for layer, chapter, revision in rows:
            revisions[layer][chapter] = revision
        return {layer: revisions[layer.pk] for layer in self.annotators}

    @cached_property
    def unaided(self) -> defaultdict[int, set[int]]:
        """By each layer's id, the chapters in which it was given no suggested answers."""
        chapters = defaultdict(set)
        rows = Coverage.objects.filter(layer__in=self.annotators, unaided=True)
        for layer, chapter in rows.values_list("layer", "chapter"):
            chapters[layer].add(chapter)
        return chapters

    @cached_property
    def lists(self) -> list[Side]:
        """The compared layers with their characters alone."""
        return [self.side(layer) for layer in self.compared]

    def side(self, layer: Layer, quotations: Iterable[Quotation] = (), given: Given | None = None) -> Side:
        return Side(
            str(layer.pk),
            self.names[layer],
            Annotations(self.characters[layer], tuple(quotations)).merged(),
            *self.identities[layer],
            chapters=self.revisions[layer].keys(),
            finished=not layer.assignment.blind,
            given=given,
            unaided=self.unaided[layer.pk],
            links=self.records.links[str(layer.pk)],
        )

    def sides(self, chapters: range, layers: Sequence[Layer] | None = None) -> list[Side]:
        """The compared layers, or these, with their quotations in some chapters."""
        layers = self.compared if layers is None else layers
        start, end = self.span_of(chapters)
        quotations = defaultdict(list)
        rows = StoredQuotation.objects.filter(layer__in=layers, start__gte=start, start__lt=end)
        for layer, value in rows.order_by("layer", "start").values_list("layer", "value"):
            quotations[layer].append(_QUOTATION.decode(value))
        given = given_in(layers, chapters)
        return [self.side(layer, quotations[layer.pk], given.get(layer.pk)) for layer in layers]

    def settlement(self, chapters: range) -> Settlement:
        """Of one of the `windows`."""
        return self.comparer(chapters)()

    def comparer(self, chapters: range) -> Callable[..., Settlement]:
        """The same in two steps: this one reads, and the longer one needs no lock."""
        span = self.span_of(chapters)
        quotations = read_quotations(self.gold, start__gte=span.start, start__lt=span.end)
        return partial(
            Settlement,
            self.novel.text,
            self.sides(chapters),
            self.novel.chapters,
            gold=Annotations(tuple(self.gold_characters.values()), quotations),
            verdicts=read_verdicts(self.gold, span),
            imported=self.records.imported,
            accepted=self.records.accepted,
        )

    @property
    def whole_novel(self) -> range:
        return range(len(self.novel.chapters))

    def span_of(self, chapters: range) -> Span:
        return Span(self.novel.chapters[chapters[0]].span.start, self.novel.chapters[chapters[-1]].span.end)

    def chapters_under(self, spans: Iterable[Span]) -> set[int]:
        chapters = self.novel.chapters
        return {
            n
            for s in spans
            for n in range(chapter_at(chapters, s.start), chapter_at(chapters, s.end - 1) + 1)
        }

    def windows(self, chapters: Collection[int]) -> list[range]:
        """Runs of chapters that hold these, and that no quotation, verdict or stored case runs out of."""
        wanted, done = set(chapters), set[int]()
        while wanted != done:
            done = set(wanted)
            for window in _runs(done):
                wanted |= self.chapters_under(self._reach(self.span_of(window)))
        return _runs(wanted)

    def _reach(self, span: Span) -> Iterator[Span]:
        quotations = StoredQuotation.objects.filter(layer__in=[*self.compared, self.gold])
        for rows in (quotations, self.gold.records.all(), self.novel.cases.all()):
            touching = rows.filter(start__lt=span.end, end__gt=span.start)
            edges = touching.aggregate(first=Min("start"), last=Max("end"))
            if edges["first"] is not None:
                yield Span(edges["first"], edges["last"])


def _runs(chapters: Collection[int]) -> list[range]:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(chapters)), lambda at: at[1] - at[0]))
    return [range(run[0], run[-1] + 1) for run in runs]


def given_in(layers: Sequence[Layer], chapters: range) -> dict[int, Given]:
    """By each layer's id, the draft that it started from."""
    rows = Coverage.objects.filter(layer__in=layers, chapter__range=(chapters[0], chapters[-1]))
    found: dict[int, Given] = {}
    for layer, stored in rows.exclude(given="").values_list("layer", "given"):
        given, whole = _GIVEN.decode(stored), found.setdefault(layer, Given([], []))
        whole.parts.extend(given.parts)
        whole.mentions.extend(given.mentions)
    return found


def distinct_names(layers: Sequence[Layer]) -> list[str]:
    """One person's assignments share a name, and count as one annotator. Imported layers never do."""
    names = [layer.name for layer in layers]
    return [
        f"{layer.name} (layer {layer.pk})"
        if layer.owner_id is None and names.count(layer.name) > 1
        else layer.name
        for layer in layers
    ]
