from typing import Literal

from msgspec import Struct

CharacterId = str
Gender = Literal["M", "F", "U", "X"]  # U is unknown, X is not annotated.

# Reserved aliases. They stand on ordinary entries of the list, as they do in PDNC.
NARRATOR = "_narr"
GROUP = "_group"
UNKNOWABLE = "_unknowable"


class Character(Struct, frozen=True):
    id: CharacterId  # Private to its layer: equal ids in two layers mean nothing.
    name: str
    aliases: tuple[str, ...] = ()  # Without the main name. An alias may belong to two characters.
    gender: Gender = "X"
    origin: CharacterId | None = None  # The draft entry that this one was copied from.
    # A merge only sets this. Quotations keep naming the absorbed entry, so it can be separated again.
    merged_into: CharacterId | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)
