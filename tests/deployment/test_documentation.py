import json
import re

from annotator.sample import STORY
from tests.corpus import ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_every_link_in_the_docs_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
                ], page.name


def test_the_apis_worked_example_ends_with_gold(department):
    page = department.lead.request("POST", "/account/", data={"name": "Example"}).text
    given = {
        "URL": department.quoth.url,
        "TOKEN": re.search(r"quoth_[\w-]{20,}", page)[0],
        "TEXT": STORY,
        "USERNAME": "lead",
    }
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text(encoding="utf-8"), re.DOTALL)[
            1
        ],
        given,
    )
    quotations = json.loads(given["gold"])["novel"]["annotations"]["quotations"]
    assert (
        [quotation["provenance"]["how"] for quotation in quotations]
        == ["accepted"] * len(given["changes"])
        != []
    )
    department.lead.api("DELETE", f"projects/{given['project']}/")
