"""What the workspace can do to a layer, be it an annotator's or gold.

Each edit gives the new quotations and entries by key, or nothing if the layer has no place for it.
"""

from random import Random
from typing import NamedTuple

from tests.sequences.story import LINES, SHORT, TYPES, WHOLE, Quote, line_at, lines_of


class Desk(NamedTuple):
    dice: Random
    entries: dict
    quotes: dict
    lines: frozenset  # Where a quotation may begin.
    new_key: str

    @property
    def people(self):
        return [who for who, entry in self.entries.items() if not entry.merged_into]

    def pick(self, fits=lambda quote: True):
        keys = [key for key in sorted(self.quotes, key=self.quotes.get) if fits(self.quotes[key])]
        return (key := self.dice.choice(keys), self.quotes[key]) if keys else (None, None)


def varied(dice, quote, people):
    """Confirmed, with one attribute chosen afresh."""
    addressees = tuple(sorted(dice.sample(people, dice.randint(0, min(2, len(people))))))
    options = [{"speaker": dice.choice(people)}] * 2 + [
        {"addressees": addressees},
        {"type": dice.choice(TYPES)},
    ]
    return quote._replace(confirmed=True, **dice.choice(options))


def answer(desk):
    key, quote = desk.pick()
    return key and ({key: varied(desk.dice, quote, desk.people)}, {})


def move_boundary(desk):
    key, quote = desk.pick()
    if not key:
        return None
    first, *rest = quote.parts
    line = line_at(first[0])
    return {key: quote._replace(parts=(SHORT[line] if first == WHOLE[line] else WHOLE[line], *rest))}, {}


def join(desk):
    """With the next quotation or else the next line, which may be in the next chapter."""
    key, quote = desk.pick(lambda quote: max(quote.lines) < LINES[-1])
    if not key:
        return None
    later = [other for other in desk.quotes if desk.quotes[other].parts[0] > quote.parts[-1]]
    if other := min(later, key=desk.quotes.get, default=None):
        return {key: quote._replace(parts=quote.parts + desk.quotes[other].parts), other: None}, {}
    if (line := max(quote.lines) + 1) not in lines_of(desk.quotes.values()):
        return {key: quote._replace(parts=(*quote.parts, WHOLE[line]))}, {}
    return None


def split(desk):
    key, quote = desk.pick(lambda quote: len(quote.parts) > 1 and max(quote.lines) in desk.lines)
    if not key:
        return None
    last = quote._replace(parts=quote.parts[-1:], confirmed=desk.dice.random() < 0.7)
    return {key: quote._replace(parts=quote.parts[:-1]), desk.new_key: last}, {}


def remove(desk):
    key, _ = desk.pick()
    return key and ({key: None}, {})


def add_quotation(desk):
    dice, free = desk.dice, sorted(desk.lines - lines_of(desk.quotes.values()))
    if not free or not desk.people:
        return None
    quote = Quote((WHOLE[dice.choice(free)],), dice.choice(desk.people), confirmed=dice.random() < 0.8)
    return {desk.new_key: quote}, {}


def add_character(desk, who, entry):
    """And give them something to say."""
    key, quote = desk.pick()
    return {key: quote._replace(speaker=who, confirmed=True)} if key else {}, {who: entry}


def rename(desk, new_name):
    if not desk.people:
        return None
    who = desk.dice.choice(desk.people)
    return {}, {who: desk.entries[who]._replace(name=new_name(who))}


def merge(desk):
    if len(desk.people) < 2:
        return None
    who, into = desk.dice.sample(desk.people, 2)
    return {}, {who: desk.entries[who]._replace(merged_into=into)}


def separate(desk):
    if not (absorbed := [who for who in desk.entries if who not in desk.people]):
        return None
    who = desk.dice.choice(absorbed)
    return {}, {who: desk.entries[who]._replace(merged_into=None)}
