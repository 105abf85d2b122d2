"""Gold's character list: which entries follow the annotators, and which are questions for a lead."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from annotator.agreement.matching import spelling
from annotator.agreement.persons import Person, Trait, compare_lists
from annotator.agreement.settlement import Outcome
from annotator.agreement.sides import PersonId
from annotator.agreement.verdicts import Basis, basis_of_person, digest
from annotator.scheme import Character
from annotator.services.consensus.comparing import NovelLayers
from annotator.services.consensus.entries import PersonEntry
from annotator.services.consensus.gold_edits import GoldEdit
from annotator.services.consensus.records import Named, Record, named_key
from annotator.services.consensus.tallies import ChapterCounts, imported_chapters


def entry_id(side: str, entry: str) -> str:
    return f"{side}:{entry}"


def proposed_characters(layers: NovelLayers) -> dict[PersonId, Character]:
    """An entry for everyone whom an answer can name, for when gold first needs one."""
    return {person.id: person.proposed() for person in compare_lists(layers.lists, ())}


def entries_beneath(layers: NovelLayers) -> dict[PersonId, Basis]:
    """What a lead who settles a character has seen of the annotators' lists."""
    return {
        person.id: basis_of_person(layers.lists, person.entries) for person in compare_lists(layers.lists, ())
    }


def still_settled(
    settled: Mapping[PersonId, Named], then: Mapping[PersonId, Basis], now: Mapping[PersonId, Basis]
) -> dict[str, Record | None]:
    """After an edit of who is who: the entries that a lead has moved are no news to the people they settled."""
    records: dict[str, Record | None] = {}
    for who, named in settled.items():
        old, new = then.get(who, {}), now.get(who, {})
        if old != new:
            behind = {key: seen for key, seen in named.basis.items() if seen != old.get(key)}
            unseen = old.keys() - named.basis.keys()
            basis = {key: value for key, value in new.items() if key not in unseen} | behind
            records[named_key(who)] = replace(named, basis=basis)
    return records


def settle_people(
    layers: NovelLayers, chapters: Sequence[ChapterCounts], edit: GoldEdit
) -> list[PersonEntry]:
    """Everyone in gold or on a list. What gold must gain or lose for that goes into `edit`."""
    people = _People(layers, chapters)
    entries = [people.entry(person) for person in people.persons]
    for entry in entries:
        stored = layers.gold_characters.get(entry.id)
        is_known = entry.outcome != "open" or all(people.has(entry, key) for key in people.begun)
        if not (entry.listed and is_known) and entry.id not in people.needed:
            if stored:
                edit.characters[entry.id] = None
        elif not stored or (entry.outcome in ("agreed", "accepted") and not _same(stored, entry.character)):
            edit.characters[entry.id] = entry.character
    return [entry for entry in entries if any(entry.entries) or entry.listed or entry.id in people.needed]


def _same(one: Character, other: Character) -> bool:
    return (one.name, set(one.aliases), one.gender) == (other.name, set(other.aliases), other.gender)


class _People:
    def __init__(self, layers: NovelLayers, chapters: Sequence[ChapterCounts]) -> None:
        self.layers, self.records, self.gold = layers, layers.records, layers.gold_characters
        # A list is the draft's, and nobody's answer, until its annotator has begun.
        heard = {key for counts in chapters for key in counts.usage.heard}
        self.sides = [side for side in layers.lists if side.key in heard]
        self.begun = [side.key for side in self.sides]
        self.keys = [side.key for side in layers.lists]
        living = [character for character in self.gold.values() if character.merged_into is None]
        self.persons = compare_lists(self.sides, (counts.usage for counts in chapters), living)
        listed = {person.id for person in self.persons}
        self.persons += [Person(c.id, ((),) * len(self.sides)) for c in living if c.id not in listed]
        self.held = {layers.person(who) for counts in chapters for who in counts.decided_for}
        self.needed = {layers.person(who) for counts in chapters for who in counts.in_gold}
        self.needed |= layers.merged_into
        self.imported = set(self.records.imported.characters if self.records.imported else ())
        settled = imported_chapters(layers)
        self.answered = {who for counts in chapters for who in counts.usage.people}
        self.beyond_import = {w for n, c in enumerate(chapters) if n not in settled for w in c.usage.people}
        self.once_listed = {who for layer in layers.compared for who in layers.links[layer].values()}

    def has(self, entry: PersonEntry, side: str) -> bool:
        return bool(entry.entries[self.keys.index(side)])

    def entry(self, person: Person) -> PersonEntry:
        stored, named = self.gold.get(person.id), self.records.named.get(person.id)
        basis = basis_of_person(self.sides, person.entries)
        differences, part_of = person.differences, person.part_of
        character = person.proposed(stored.name if stored else "") if basis else self.gold[person.id]
        outcome: Outcome = "open" if differences else "agreed"
        listed, reopened = True, False
        by_side = dict(zip(self.begun, person.entries, strict=True))
        if named:
            outcome, listed, reopened = "decided", named.listed, self._has_changed(person, named, basis)
        elif person.id in self.imported:
            outcome, reopened = "decided", bool(differences) and person.id in self.answered
        elif self.records.imported and not stored and person.id not in self.beyond_import:
            outcome, listed, reopened = "decided", False, person.id in self.answered
        elif not basis:
            # Nobody lists them now. If a decision names them, what the annotators did to them is a question.
            is_question = person.id in self.held and person.id in self.once_listed
            outcome, listed = "open" if is_question else "decided", person.id in self.needed
            differences = ("changed",) if is_question else ()
            part_of = next((s.absorbed[person.id] for s in self.sides if person.id in s.absorbed), None)
        else:
            accepted = [own for key, own in by_side.items() if key in self.records.accepted]
            if differences and accepted:
                own = next(filter(None, accepted), ())
                outcome, listed = "accepted", bool(own)
                is_theirs = own and person.id not in self.layers.merged_into
                character = replace(own[0], id=person.id, origin=None) if is_theirs else stored or character
            if stored and person.id in self.held and character.name != stored.name:
                changed: tuple[Trait, ...] = ("changed",)
                outcome, differences = "open", differences + changed
        if outcome == "decided":
            character = stored or character
        entries = [
            [Character(entry_id(key, c.id), c.name, c.aliases, c.gender) for c in by_side.get(key, ())]
            for key in self.keys
        ]
        if named:  # So that a second lead's view of it goes stale.
            settled = digest([named.listed, stored if named.listed else None])
            basis = {key: digest([value, settled]) for key, value in basis.items()} or {"gold": settled}
        return PersonEntry(
            person.id, entries, differences, part_of, outcome, reopened, character, listed, basis
        )

    def _has_changed(self, person: Person, named: Named, basis: Basis) -> bool:
        """Whether an entry under a decision has changed, a newcomer has another name, or someone deleted is back."""
        stored = self.gold.get(person.id)
        if named.deleted and person.id in self.needed:
            return True
        for key, own in zip(self.begun, person.entries, strict=True):
            if key in named.basis:
                if basis.get(key) != named.basis[key]:
                    return True
            elif own and (not stored or all(spelling(c.name) != spelling(stored.name) for c in own)):
                return True
        return False
