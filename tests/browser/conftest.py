from pathlib import Path

import pytest
from django.core.servers.basehttp import WSGIRequestHandler
from django.test import Client
from playwright.sync_api import expect

from benchmarks.chromium import chromium
from tests.conftest import signed_in
from tests.corpus import ROOT

WSGIRequestHandler.disable_nagle_algorithm = True  # Or each reply of the live server waits 40 ms.
expect.set_options(timeout=15_000)


def pytest_itemcollected(item):
    if Path(__file__).parent in item.path.parents:
        item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """`new_page(url)` is a fresh browser profile. An uncaught error or a CSP violation fails the test."""
    contexts, faults = [], []

    def open_page(base_url, **options):
        defaults = {"viewport": {"width": 1366, "height": 768}}
        context = browser.new_context(base_url=base_url, **defaults | options)
        context.set_default_timeout(15_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page_as(live_server, transactional_db, new_page):
    """`page_as(user)` is a page signed in to the live server; `page.goto("/…")` takes a path."""

    def open_page(user, **options):
        page = new_page(live_server.url, **options)
        session = signed_in(Client(), user).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        return page

    return open_page


@pytest.fixture
def accessibility_faults():
    """`accessibility_faults(page)` lists what axe-core finds serious or critical."""
    axe = ROOT / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
    if not axe.exists():
        pytest.skip("axe-core comes with the Node packages")

    def check(page):
        page.evaluate(axe.read_text(encoding="utf-8"))
        return [
            (violation["id"], [node["html"][:120] for node in violation["nodes"][:3]])
            for violation in page.evaluate("axe.run()")["violations"]
            if violation["impact"] in ("serious", "critical")
        ]

    return check
