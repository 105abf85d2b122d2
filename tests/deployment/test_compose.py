"""No Docker engine is needed: the other tests here run the file's commands against real servers."""

import json
import os
import shutil
import subprocess

import pytest

from benchmarks.installation import installation
from benchmarks.people import PASSWORD, Person
from benchmarks.processes import wait_for
from benchmarks.servers import COMPOSE_FILE

PUBLIC = "https://quoth.example.org"
SECRETS = {"POSTGRES_PASSWORD": "p@ss/word", "QUOTH_SECRET_KEY": os.urandom(32).hex(), "QUOTH_URL": PUBLIC}


def compose_config(**settings):
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    command = [*program, "--file", COMPOSE_FILE, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(
        command, env={"PATH": os.environ["PATH"]} | settings, capture_output=True, text=True
    )


@pytest.mark.compose
def test_only_the_web_port_is_published_and_only_on_loopback():
    services = json.loads(compose_config(**SECRETS).stdout)["services"]
    published = [(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", [])]
    assert published == [("web", "127.0.0.1")]
    assert {name for name, service in services.items() if "healthcheck" not in service} == {"setup"}


@pytest.mark.compose
@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    result = compose_config(**{name: value for name, value in SECRETS.items() if name != missing})
    assert result.returncode != 0
    assert f"set {missing} in .env" in result.stderr


def test_it_works_behind_an_https_proxy():
    with installation(QUOTH_URL=PUBLIC) as quoth:
        assert "no issues" in quoth.quoth("check", "--deploy", "--fail-level=WARNING").stdout
        quoth.start()
        path = quoth.first_lead_link().removeprefix(PUBLIC)
        http = Person(quoth.url).http
        http.headers["Host"] = PUBLIC.removeprefix("https://")
        assert http.get(quoth.url + path, allow_redirects=False).headers["Location"] == PUBLIC + path
        wait_for(lambda: http.get(f"{quoth.url}/health/", allow_redirects=False).status_code == 200, "health")

        http.headers.update({"X-Forwarded-Proto": "https", "Origin": PUBLIC})
        token = http.get(quoth.url + path).cookies["csrftoken"]
        form = {
            "username": "lead",
            "password1": PASSWORD,
            "password2": PASSWORD,
            "csrfmiddlewaretoken": token,
        }
        joined = http.post(
            quoth.url + path, form, headers={"Cookie": f"csrftoken={token}"}, allow_redirects=False
        )
        assert joined.headers["Location"] == "/"
        assert {cookie.name for cookie in joined.cookies if cookie.secure} == {"csrftoken", "sessionid"}
        assert "Strict-Transport-Security" in joined.headers
