from msgspec import Struct
from msgspec.structs import replace

from annotator.scheme.characters import Character, CharacterId
from annotator.scheme.quotations import Quotation


class Annotations(Struct, frozen=True):
    """What a layer holds: a character list, and quotations in the order of the text."""

    characters: tuple[Character, ...] = ()
    quotations: tuple[Quotation, ...] = ()

    def answers(self) -> "Annotations":
        """Only what a person confirmed, with merges applied: what may be counted or exported as theirs."""
        confirmed = tuple(quotation for quotation in self.quotations if quotation.confirmed)
        return Annotations(self.characters, confirmed).merged()

    def as_finished(self) -> "Annotations":
        """A program's output holds no answers. Taken as finished work, whatever has a speaker is one."""
        if any(quotation.confirmed for quotation in self.quotations):
            return self
        quotations = (replace(q, confirmed=q.speaker is not None) for q in self.quotations)
        return replace(self, quotations=tuple(quotations))

    def survivors(self) -> dict[CharacterId, CharacterId]:
        """For each character, the entry that stands for it after all merges."""
        target = {character.id: character.merged_into for character in self.characters}

        def survivor(who: CharacterId) -> CharacterId:
            seen = {who}
            last = who
            while (into := target.get(last)) is not None:
                if into in seen:  # A circle of merges absorbs nobody.
                    return who
                last = into
                seen.add(last)
            return last

        return {who: survivor(who) for who in target}

    def merged(self) -> "Annotations":
        """With each absorbed character gone: its names and its uses pass to the entry that absorbed it."""
        if all(character.merged_into is None for character in self.characters):
            return self
        survivors = self.survivors()
        names = {c.id: dict.fromkeys(c.names) for c in self.characters if survivors[c.id] == c.id}
        for character in self.characters:
            names[survivors[character.id]].update(dict.fromkeys(character.names))
        return Annotations(
            tuple(replace(c, aliases=tuple(names[c.id])[1:]) for c in self.characters if c.id in names),
            tuple(quotation.recast(survivors.__getitem__) for quotation in self.quotations),
        )
