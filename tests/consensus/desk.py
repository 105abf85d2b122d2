"""A lead at work on one novel, through the API, and the annotators' usual steps."""

import json

import msgspec
from django.test import Client
from rest_framework.test import APIClient

from annotator.models import Assignment
from annotator.services.assignments import reopen_assignment, submit_assignment
from annotator.services.gold import current_gold, gold_layer
from annotator.services.layers import read_layer
from tests import story
from tests.conftest import change, signed_in

PLACES = {quotation.id: quotation.span for quotation in story.DRAFT.quotations}


def confirm(layer, *keys, **changes):
    """Confirm these quotations, or all, as suggested but for `changes`."""
    keys = keys or [quotation.id for quotation in read_layer(layer).quotations]
    change(layer, {key: {"confirmed": True} | changes.get(key, {}) for key in keys})


def submit(*layers):
    for layer in layers:
        submit_assignment(Assignment.objects.get(layer=layer))


def reopen(*layers):
    for layer in layers:
        reopen_assignment(Assignment.objects.get(layer=layer))


class Desk:
    def __init__(self, lead, novel):
        self.lead, self.novel = lead, novel
        self.api, self.pages = signed_in(APIClient(), lead), signed_in(Client(), lead)

    def get(self, path):
        response = self.api.get(f"/api/novels/{self.novel.pk}/{path}")
        assert response.status_code == 200, response.content
        return json.loads(response.content)

    def post(self, path, body=None, status=(200, 201, 204)):
        response = self.api.post(f"/api/novels/{self.novel.pk}/{path}", msgspec.to_builtins(body or {}))
        assert response.status_code in status, response.content
        return response

    def page(self, path=""):
        """Its words, on one line."""
        return " ".join(self.pages.get(f"/novels/{self.novel.pk}/{path}").content.decode().split())

    def disputes(self, listing="disputes"):
        return self.get(f"consensus/docket/?listing={listing}")

    def entry(self, place):
        span = PLACES.get(place, place)
        entries = self.disputes("all")["entries"]
        return next(
            entry for entry in entries if entry["span"][0] < span.end and span.start < entry["span"][1]
        )

    def state(self, place):
        entry = self.entry(place)
        return entry["outcome"] + " again" * entry["reopened"]

    def outcomes(self):
        return [entry["outcome"] for entry in self.disputes("all")["entries"]]

    def person(self, name):
        return next(person for person in self.disputes()["people"] if person["character"]["name"] == name)

    def questions(self):
        people = self.disputes()["people"]
        return {p["character"]["name"]: p["differences"] for p in people if p["outcome"] == "open"}

    def act(self, *choices, status=(204,)):
        return self.post("consensus/actions/", {"label": choices[0]["type"], "choices": choices}, status)

    def taking(self, place, layer):
        entry = self.entry(place)
        return {"type": "Take", "span": entry["span"], "basis": entry["basis"], "side": str(layer.pk)}

    def take(self, place, layer):
        self.act(self.taking(place, layer))

    def rule(self, place, quotations, people=(), status=(204,)):
        entry = self.entry(place)
        ruling = {"span": entry["span"], "basis": entry["basis"], "quotations": quotations, "people": people}
        return self.act({"type": "Ruling"} | ruling, status=status)

    def name(self, name, /, **changes):
        person = self.person(name)
        character = person["character"] | changes
        self.act({"type": "Naming", "person": person["id"], "basis": person["basis"], "character": character})

    def set_aside(self, layer, aside=True, status=(204,)):
        self.act({"type": "SetAside", "side": str(layer.pk), "aside": aside}, status=status)

    def undo(self, status=(200,)):
        self.post("consensus/step/", status=status)

    def redo(self):
        self.post("consensus/step/", {"redo": True})

    def open_round(self, **terms):
        return self.post("rounds/", terms).json()

    def blind(self):
        return self.get("agreement/?blind=1")

    @property
    def gold(self):
        return current_gold(self.novel).annotations

    def in_gold(self, place):
        span = PLACES.get(place, place)
        return next((q for q in self.gold.quotations if any(map(span.overlaps, q.parts))), None)

    def speaker(self, place):
        quotation = self.in_gold(place)
        return quotation and next(c.name for c in self.gold.characters if c.id == quotation.speaker)

    def names(self):
        return sorted(character.name for character in self.gold.characters if character.name[0] != "_")

    def edit_gold(self, quotations=None, characters=None):
        change(gold_layer(self.novel), quotations, characters, by=self.lead)
