"""The facts that are stored beside gold's characters and quotations."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from annotator.agreement.sides import PersonId
from annotator.agreement.verdicts import Accepted, Basis, Imported, Verdict
from annotator.models import Layer
from annotator.models.consensus import GoldRecord
from annotator.scheme import CharacterId, Span


class Link(Struct, frozen=True, tag=True):
    """Which gold character an annotator's entry stands for. Once it is made, only a lead changes it."""

    side: str
    entry: CharacterId
    person: PersonId


class Named(Struct, frozen=True, tag=True):
    """A lead has settled this character's entry, or left it off the list."""

    person: PersonId
    basis: Basis
    listed: bool
    deleted: bool = False  # In the workspace, so that nothing in gold named them then.


class Aside(Struct, frozen=True, tag=True):
    side: str


Record = Link | Named | Aside | Accepted | Imported | Verdict
RECORD = msgspec.json.Decoder(Record)
IMPORTED = "imported"


def link_key(side: str, entry: CharacterId) -> str:
    return f"link:{side}:{entry}"


def named_key(person: PersonId) -> str:
    return f"named:{person}"


def aside_key(side: str) -> str:
    return f"aside:{side}"


def accepted_key(side: str) -> str:
    return f"accepted:{side}"


def record_row(gold: Layer, key: str, record: Record, version: str = "") -> GoldRecord:
    row = GoldRecord(layer_id=gold.pk, key=key, version=version, value=msgspec.json.encode(record).decode())
    if isinstance(record, Verdict):
        row.start, row.end = record.parts[0].start, record.parts[-1].end
    return row


@dataclass
class Records:
    """All but the verdicts, which are read where they are needed."""

    links: dict[str, dict[CharacterId, PersonId]] = field(default_factory=dict)
    named: dict[PersonId, Named] = field(default_factory=dict)
    aside: set[str] = field(default_factory=set)
    accepted: dict[str, Accepted] = field(default_factory=dict)
    imported: Imported | None = None


def read_records(gold: Layer) -> Records:
    records = Records()
    for value in gold.records.filter(start=None).order_by("pk").values_list("value", flat=True):
        match record := RECORD.decode(value):
            case Link(side, entry, person):
                records.links.setdefault(side, {})[entry] = person
            case Named(person):
                records.named[person] = record
            case Aside(side):
                records.aside.add(side)
            case Accepted(side):
                records.accepted[side] = record
            case Imported():
                records.imported = record
    return records


def read_verdicts(gold: Layer, within: Span) -> Mapping[str, Verdict]:
    rows = gold.records.filter(start__lt=within.end, end__gt=within.start).order_by("start")
    return {key: msgspec.json.decode(value, type=Verdict) for key, value in rows.values_list("key", "value")}
