"""People who use a running installation over HTTP, as its pages do."""

import json
import threading
import time
import uuid
from collections import Counter
from http.client import HTTPConnection, HTTPException
from typing import Any, Self

import requests

from benchmarks.processes import wait_for

PASSWORD = "a long wet road"


class Person:
    def __init__(self, url: str, session_id: str = "") -> None:
        self.url, self.http = url, requests.Session()
        self.http.trust_env = False  # Loopback needs no proxy.
        if session_id:
            for name, value in (("sessionid", session_id), ("csrftoken", uuid.uuid4().hex)):
                self.http.cookies.set(name, value, domain="127.0.0.1")

    @classmethod
    def joining(cls, url: str, link: str, username: str) -> Self:
        person, path = cls(url), link.removeprefix(url)
        person.request("GET", path).raise_for_status()
        form = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
        person.request("POST", path, data=form).raise_for_status()
        return person

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken") or ""}
        return self.http.request(method, self.url + path, headers=headers, timeout=120, **options)

    def api(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        response = self.request(method, f"/api/{path}", json=body, **options)
        if not response.ok:
            raise RuntimeError(f"{method} {path}: {response.status_code} {response.text[:500]}")
        return response.json() if response.content else None

    def invite(self, project: int, username: str) -> "Person":
        link = self.api("POST", f"projects/{project}/invitations/", {"role": "annotator"})["path"]
        return Person.joining(self.url, link, username)

    def job_in(self, state: str, job: int) -> Any:
        def reached() -> Any:
            found = self.api("GET", f"jobs/{job}/")
            return found["state"] == state and found

        return wait_for(reached, f"job {job} to be {state}")


class EditStream(threading.Thread):
    """An annotator who confirms a chapter's quotations in turn, and resends each edit until it is saved."""

    def __init__(self, person: Person, layer: int, interval: float) -> None:
        super().__init__(daemon=True)
        self.person, self.layer, self.interval = person, layer, interval
        opening = person.api("GET", f"layers/{layer}/")
        self.chapter = opening["chapter"]["index"]
        self.rows = opening["chapter"]["quotations"]
        self.acknowledged: list[tuple[str, str]] = []  # A quotation's id, and the edit's.
        self.seconds: list[float] = []
        self.errors = 0
        # Far lighter than `requests`, which would take a good part of a core from the server beside it.
        self.connection = HTTPConnection(person.url.removeprefix("http://"), timeout=120)
        cookies = person.http.cookies.get_dict()
        self.headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": cookies["csrftoken"],
            "Content-Type": "application/json",
        }
        self.stopping = threading.Event()

    def run(self) -> None:
        due = time.monotonic()
        while not self.stopping.wait(due - time.monotonic()):
            self.save(self.rows[len(self.acknowledged) % len(self.rows)])
            # From when it was due, so that a slow server cannot hide by holding up the next edit.
            self.seconds.append(time.monotonic() - due)
            due += self.interval

    def save(self, row: dict[str, Any]) -> None:
        edit_id, key = str(uuid.uuid4()), row["value"]["id"]
        value = row["value"] | {"confirmed": True, "note": edit_id}
        change = {"kind": "quotation", "key": key, "base": row["version"], "value": value}
        while not self.is_acknowledged({"id": edit_id, "label": "Confirm", "changes": [change]}):
            self.errors += 1
            time.sleep(0.1)
        row.update(version=edit_id, value=value)
        self.acknowledged.append((key, edit_id))

    def is_acknowledged(self, edit: object) -> bool:
        try:
            self.connection.request(
                "POST", f"/api/layers/{self.layer}/edits/", json.dumps(edit).encode(), self.headers
            )
            response = self.connection.getresponse()
            response.read()
        except (OSError, HTTPException):
            self.connection.close()
            return False
        return response.status == 204

    def wait_for_more(self, count: int) -> None:
        wanted = len(self.acknowledged) + count
        wait_for(lambda: len(self.acknowledged) >= wanted, f"{count} more edits to be saved")

    def finish(self) -> None:
        self.stopping.set()
        wait_for(lambda: not self.is_alive(), "the last edit to be saved")

    def discrepancies(self) -> int:
        """Acknowledged edits that the log lacks, edits that it has too often, and rows that differ."""
        logged = Counter(
            (key, edit["id"])
            for key in dict(self.acknowledged)
            for edit in self.person.api("GET", f"layers/{self.layer}/history/", params={"key": key})["edits"]
        )
        logged.subtract(self.acknowledged)
        stored = self.person.api("GET", f"layers/{self.layer}/chapters/{self.chapter}/")["quotations"]
        return sum(map(abs, logged.values())) + sum(row not in stored for row in self.rows)
