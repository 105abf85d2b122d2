"""One novel behind the HTTP API, in the story's plain values. Only this module touches the product."""

import io
import json
import re
import uuid
import zipfile
from contextlib import contextmanager

import msgspec
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from rest_framework.test import APIClient

from annotator.models import Membership, Role, User
from annotator.models.consensus import BlindAnswers, NovelTally
from annotator.scheme import Annotations, Book
from annotator.services.layers import read_layer, write_draft
from annotator.services.novels import add_novel
from annotator.services.projects import create_project
from tests.sequences.model import ANNOTATORS, LEADS, survivor
from tests.sequences.story import CHAPTER_SPANS, CHAPTERS, TEXT, TITLES, Entry, Quote

BOOK = {
    "text": TEXT,
    "title": "The Key",
    "chapters": [{"title": title, "span": span} for title, span in zip(TITLES, CHAPTER_SPANS, strict=True)],
}


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def quote_of(value):
    parts, addressees = tuple(map(tuple, value["parts"])), tuple(sorted(value["addressees"]))
    return Quote(parts, value["speaker"], addressees, value["type"], value["confirmed"])


def as_json(key, value):
    return value and {"id": key, **value._asdict()}


def annotations(entries, quotes):
    return {
        "characters": [as_json(*item) for item in entries.items()],
        "quotations": [as_json(*item) for item in sorted(quotes.items(), key=lambda item: item[1])],
    }


class Driver:
    def __init__(self):
        self.users = {name: User.objects.create(username=name) for name in LEADS + ANNOTATORS}
        self.project = create_project("Sequences", lead=self.users[LEADS[0]])
        for name in (*LEADS[1:], *ANNOTATORS):
            role = Role.LEAD if name in LEADS else Role.ANNOTATOR
            Membership.objects.create(project=self.project, user=self.users[name], role=role)
        self.novel = add_novel(self.project, msgspec.convert(BOOK, Book))
        self.path = f"novels/{self.novel.pk}"
        self.client, self.browsers = APIClient(), {lead: Client() for lead in LEADS}
        for lead, browser in self.browsers.items():
            browser.force_login(self.users[lead], backend="django.contrib.auth.backends.ModelBackend")
        self.rows = {}  # By layer, kind and key: each item as its editor last saw it.

    def request(self, user, method, path, data=None, *, expect=(200, 201, 204), format="json"):
        self.client.force_authenticate(self.users[user])
        options = {} if method == "get" else {"format": format}
        response = getattr(self.client, method)(f"/api/{path}/", data, **options)
        status = response.status_code
        assert status in expect, f"{user}: {method} {path} {data} gave {status} {response.content[:300]}"
        return response

    def get(self, user, path, **query):
        return self.request(user, "get", path, query).json()

    def post(self, user, path, data=None, **options):
        return self.request(user, "post", path, data, **options)

    def write_draft(self, draft):
        write_draft(self.novel, msgspec.convert(annotations(*draft), Annotations))

    def read_layer(self, user, layer):
        """Its entries and quotations. The next edit is based on them."""
        characters = self.get(user, f"layers/{layer}/characters")["characters"]
        chapters = (self.get(user, f"layers/{layer}/chapters/{chapter}") for chapter in CHAPTERS)
        quotations = [row for chapter in chapters for row in chapter["quotations"]]
        self.rows[layer] = {("character", row["value"]["id"]): row for row in characters}
        self.rows[layer] |= {("quotation", row["value"]["id"]): row for row in quotations}
        values = (row["value"] for row in characters)
        return (
            {value["id"]: Entry(value["name"], value["merged_into"]) for value in values},
            {row["value"]["id"]: quote_of(row["value"]) for row in quotations},
        )

    def edit(self, user, layer, quotes, entries):
        rows, version, changes = self.rows[layer], str(uuid.uuid4()), []
        for kind, items in (("character", entries), ("quotation", quotes)):
            for key, item in items.items():
                old = rows.pop((kind, key), {"version": None, "value": {}})
                value = item and old["value"] | as_json(key, item)
                changes.append({"kind": kind, "key": key, "base": old["version"], "value": value})
                if value:
                    rows[kind, key] = {"version": version, "value": value}
        self.post(user, f"layers/{layer}/edits", {"id": version, "label": "Edit", "changes": changes})

    def layers(self, user):
        return {str(row["id"]): row["kind"] for row in self.get(user, f"{self.path}/layers")["results"]}

    def gold_layer(self, lead):
        return next(layer for layer, kind in self.layers(lead).items() if kind == "gold")

    def docket(self, lead):
        return self.get(lead, f"{self.path}/consensus/docket", listing="all")

    def decide(self, lead, choice, **options):
        self.post(lead, f"{self.path}/consensus/actions", {"label": "Decide", "choices": [choice]}, **options)

    def import_gold(self, lead, entries, quotes, chapters):
        book = BOOK | {"annotations": annotations(entries, quotes), "covered": list(chapters)}
        data = json.dumps({"format": "quoth", "version": 1, "novel": book}).encode()
        self._upload(lead, f"{self.path}/import", data, replace_gold=True)

    def import_as_new_novel(self, lead, data):
        (novel,) = self._upload(lead, f"projects/{self.project.pk}/upload", data).json()["novels"]
        return f"novels/{novel['id']}"

    def _upload(self, lead, path, data, **terms):
        form = {"files": SimpleUploadedFile("gold.json", data), "role": "gold", **terms}
        return self.post(lead, path, form, format="multipart")

    def export(self, lead, path=None):
        """Gold's JSON, or None while there is no gold, and what LEFT-OUT.txt says."""
        query = {"layer": "gold", "format": "json", "partial": True}
        response = self.request(lead, "get", f"{path or self.path}/export", query, expect=(200, 400))
        if response.status_code == 400:
            assert "no gold yet" in response.json()["detail"]
            return None, ""
        if not response.content.startswith(b"PK"):
            return response.content, ""
        archive = zipfile.ZipFile(io.BytesIO(response.content))
        files = {name.split("/")[-1]: archive.read(name) for name in archive.namelist()}
        return files["novel.json"], files["LEFT-OUT.txt"].decode()

    def novel_page(self, lead):
        """Its stage, and its HTML."""
        response = self.browsers[lead].get(self.novel.get_absolute_url())
        assert response.status_code == 200
        page = response.content.decode()
        return re.search(r'aria-current="step">([^<]+)', page)[1], page

    def blind_answers(self):
        """Each stored chapter with its side. No endpoint gives more than their figures."""
        for row in BlindAnswers.objects.filter(layer__novel=self.novel):
            stored = json.loads(row.annotations)
            merges = {entry["id"]: entry["merged_into"] for entry in stored["characters"]}
            quotes = [
                quote_of(q).recast(lambda who, m=merges: survivor(m, who)) for q in stored["quotations"]
            ]
            for chapter in row.chapters:
                yield (str(row.layer_id), chapter), sorted(q for q in quotes if q.chapter == chapter)

    def stored_gold(self):
        return read_layer(self.novel.layers.get(kind="gold"))

    def forget_what_was_compared(self):
        for rows in (
            NovelTally.objects.filter(novel=self.novel),
            self.novel.chapter_tallies,
            self.novel.cases,
        ):
            rows.all().delete()
