"""The built package, installed outside the checkout with no Node, does the main job."""

import os
import site
import subprocess
import sys
import venv

import pytest

from annotator.sample import STORY
from benchmarks.installation import installation
from benchmarks.people import EditStream, Person
from tests.corpus import ROOT

pytestmark = pytest.mark.skipif(
    os.environ.get("CI") != "true", reason="it installs the last commit; CI runs it"
)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_does_the_main_job(tmp_path, source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    target = f"git+file://{ROOT}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (target,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", symlinks=True)
    programs = tmp_path / "env" / "bin"
    subprocess.run([*pip, "--python", programs / "python", "install", "--no-deps", target], check=True)
    # The libraries are borrowed. A .pth file does not read the one that points at the checkout.
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))

    with installation(programs=programs, PYTHONPATH="", PATH=str(programs)) as quoth:
        quoth.start()
        lead = Person.joining(quoth.url, quoth.first_lead_link(), "lead")
        project = lead.api("POST", "projects/", {"name": "Trial"})["id"]
        files = {"files": ("bell.txt", STORY.read_bytes())}
        (novel,) = lead.api("POST", f"projects/{project}/upload/", files=files)["novels"]
        lead.job_in("done", lead.api("GET", f"novels/{novel['id']}/jobs/")["results"][0]["id"])
        for name in ("first", "second"):
            annotator = lead.invite(project, name)
            layer = lead.api("POST", f"novels/{novel['id']}/assign/", {"annotator": name})["layer"]
            page = annotator.request("GET", f"/layers/{layer}/").text
            assert annotator.request("GET", page.rpartition('type="module" src="')[2].partition('"')[0]).ok
            assert "Explicit" in annotator.api("GET", f"layers/{layer}/guidelines/")["html"]
            stream = EditStream(annotator, layer, interval=0)
            stream.save(stream.rows[0])
        quoth.quoth("export_novel", novel["slug"], "--out", tmp_path / "gold")
    assert "Edith" in (tmp_path / "gold" / "quotation_info.csv").read_text()
