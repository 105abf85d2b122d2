"""Every route, as everyone. A new route fails here until it has a line in the table."""

import re

import pytest
from django.db import transaction
from django.urls import get_resolver, reverse

from annotator.models import ApiToken, Invitation, Membership
from annotator.scheme import Character
from annotator.services.accounts import create_token
from annotator.services.assignments import assign_novel, submit_assignment
from annotator.services.drafts import start_draft
from annotator.services.layers import read_layer, write_layer
from annotator.services.projects import delete_project
from tests.conftest import edit

ANYONE = {"anonymous", "outsider", "owner", "peer", "lead"}
ACCOUNTS = ANYONE - {"anonymous"}
MEMBERS = {"owner", "peer", "lead"}
OWNER_AND_LEAD = {"owner", "lead"}
OWNER = {"owner"}
LEAD = {"lead"}
SECRET = "Xanthippe"  # Stands only in the owner's answers.

# Who may call each route by each method, where the owner has the layer and the peer annotates the same novel.
TABLE = [
    (ANYONE, "get", "sign-in health join reset-password"),
    (ANYONE, "post", "sign-in sign-out join reset-password"),
    (ACCOUNTS, "get", """home account change-password api-docs api-schema api-projects-list api-novels-list
        api-assignments-list"""),
    (ACCOUNTS, "post", "home sample account change-password api-projects-list"),
    (MEMBERS, "get", """project guidelines novel export export-project insights project-insights api-projects-detail
        api-novels-detail api-novels-layers api-novels-text api-export api-project-export api-novel-insights
        api-novel-concordance api-novel-table api-project-insights api-project-concordance api-project-table"""),
    (OWNER_AND_LEAD, "get", """workspace api-assignments-detail api-layer api-layer-chapter api-layer-characters
        api-layer-overview api-layer-undo-stacks api-layer-history api-layer-suggestions api-layer-search
        api-layer-excerpts api-layer-uses api-layer-occurrences api-layer-guidelines"""),
    (OWNER, "get", "round against-gold api-round-docket api-round-hearing api-gold-docket api-gold-hearing"),
    (OWNER, "post", "revoke-token api-layer-edits api-layer-submission api-round-remarks"),
    (OWNER, "put", "api-layer-position"),
    (LEAD, "get", """edit-guidelines project-settings delete-project people delete-novel upload import-annotations
        preview metadata consensus settle agreement report scoring project-agreement api-project-agreement
        api-projects-invitations api-projects-members
        api-novels-jobs api-jobs-detail api-lead-docket api-lead-hearing api-report api-rounds api-agreement
        api-scores"""),
    (LEAD, "post", """edit-guidelines project-settings delete-project restore-project people revoke-invitation
        make-lead make-annotator remove-member reset-link novel practise draft delete-novel restore-novel reopen
        reassign withdraw retry-job upload import-annotations preview chapters metadata open-round choose scoring
        api-projects-invitations api-projects-restore api-novels-assign api-novels-draft api-novels-restore
        api-assignments-reassign api-assignments-reopen api-jobs-retry api-upload api-import api-lead-remarks
        api-actions api-step api-rounds api-scores"""),
    (LEAD, "patch", "api-projects-detail api-novels-detail api-members-detail"),
    (LEAD, "put", "api-chapters"),
    (LEAD, "delete", """api-projects-detail api-novels-detail api-members-detail api-invitations-detail
        api-assignments-detail"""),
]  # fmt: skip


def routes(patterns=None, prefix=""):
    for each in patterns or get_resolver().url_patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield each.name, prefix + str(each.pattern)


def test_the_table_has_every_route():
    assert {name for _, _, names in TABLE for name in names.split()} == dict(routes()).keys()


@pytest.fixture
def address(lead, novel, layer_a, layer_b):
    layer = read_layer(layer_a)
    write_layer(layer_a, type(layer)((*layer.characters, Character("secret", SECRET)), layer.quotations))
    edit(layer_a, "q0", speaker="secret", note=SECRET, confirmed=True, flagged=True)
    edit(layer_b, "q0", confirmed=True)
    create_token(layer_a.owner, "A token")
    ids = {
        "projects": novel.project_id,
        "novels": novel.pk,
        "layers": layer_a.pk,
        "assignments": layer_a.assignment.pk,
        "jobs": start_draft(novel).pk,
        "members": Membership.objects.get(user=layer_b.owner).pk,
        "invitations": Invitation.objects.create(
            project=novel.project, digest="x", expires_at="2999-01-01T00:00Z"
        ).pk,
        "tokens": ApiToken.objects.get().pk,
    }
    patterns = dict(routes())

    def address_of(name):
        values = {"index": 0, "number": 0, "suffix": "json", "token": "unknown", "uidb64": "MQ"}
        kind = re.search(r"(\w+)/<int:pk>", patterns[name])
        values["pk"] = kind and ids[kind[1]]
        return reverse(name, kwargs={key: values[key] for key in re.findall(r"(\w+)>", patterns[name])})

    return address_of


@pytest.mark.parametrize("who", sorted(ANYONE))
def test_each_person_reaches_just_their_routes(
    pages_as, address, who, outsider, lead, novel, layer_a, layer_b
):
    user = {"outsider": outsider, "owner": layer_a.owner, "peer": layer_b.owner, "lead": lead}.get(who)
    wrong = []
    for allowed, method, names in TABLE:
        for name in names.split():
            with transaction.atomic():
                if name in ("restore-project", "api-projects-restore"):
                    delete_project(novel.project)
                response = getattr(pages_as(user), method)(address(name))
                transaction.set_rollback(True)
            refused = response.status_code in (401, 403, 404) or "/sign-in/?next" in response.get(
                "Location", ""
            )
            if allowed is not ANYONE and refused == (who in allowed):
                wrong.append((method, name, response.status_code))
            assert response.status_code != 405, (method, name)
    assert wrong == []


@pytest.mark.parametrize("who", ["peer", "lead who annotates"])
def test_nothing_shows_a_blind_annotator_anothers_answers(
    pages_as, address, who, lead, novel, layer_a, layer_b
):
    def shown_to(user, own):
        pages = pages_as(user)
        paths = {address(name) for _, method, names in TABLE if method == "get" for name in names.split()}
        paths |= {path.replace(f"/layers/{layer_a.pk}/", f"/layers/{own.pk}/") for path in paths}
        questions = "format=json&partial=1&name=concordance.csv&key=q0&query=key&start=81&end=100&listing=all"
        layers = ("", "gold", layer_a.pk, layer_a.name)
        paths.discard("/api/schema/")  # Slow, and the same for everyone.
        return {
            path
            for path in paths
            for layer in layers
            if SECRET.encode() in pages.get(f"{path}?{questions}&layer={layer}").content
        }

    submit_assignment(layer_a.assignment)
    if who == "peer":
        assert shown_to(layer_b.owner, layer_b) == set()
    else:
        assert len(shown_to(lead, layer_a)) > 15
        assert shown_to(lead, assign_novel(novel, lead).layer) == set()
