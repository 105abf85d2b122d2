import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.models import ApiToken, Invitation, Membership, Role, User
from annotator.services.accounts import create_token
from annotator.services.invitations import first_lead_notice, invite
from annotator.services.projects import command_line_project, remove_member

PASSWORD = "a long wet road"


def join(client, link, username):
    return client.post(link, {"username": username, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(username, password=PASSWORD):
    return Client().post("/sign-in/", {"username": username, "password": password})


def link_in(text, kind):
    return re.search(rf"/{kind}/[\w/-]+/", text).group()


@pytest.fixture
def member(annotator_a):
    annotator_a.set_password(PASSWORD)
    annotator_a.save()
    return annotator_a


def test_the_first_link_makes_one_lead_who_gets_what_the_commands_imported(db, client):
    imported = command_line_project()
    first, second = (link_in(first_lead_notice(""), "join") for _ in range(2))
    assert join(client, first, "first").status_code == 302
    assert join(Client(), second, "second").status_code == 410
    lead = User.objects.get()
    assert imported.is_led_by(lead)
    assert lead.password.startswith("argon2$")
    assert first_lead_notice("") == ""


@pytest.mark.parametrize("spoil", ["expires_at", "used_at"])
def test_an_invitation_that_lapses_after_its_form_is_shown_fails_at_the_post(project, lead, client, spoil):
    _, link = invite(project, Role.ANNOTATOR, by=lead)
    assert client.get(link).status_code == 200
    Invitation.objects.update(**{spoil: timezone.now()})
    assert join(client, link, "late").status_code == 410
    assert list(User.objects.all()) == [lead]


def test_an_invitation_admits_one_person(project, lead, client):
    _, link = invite(project, Role.ANNOTATOR, by=lead)
    assert join(client, link, "one").url == project.get_absolute_url()
    assert join(Client(), link, "two").status_code == 410
    assert join(Client(), "/join/guessed/", "three").status_code == 410
    assert [str(each) for each in project.memberships.all()] == ["lead (lead)", "one (annotator)"]


def test_a_taken_name_does_not_spend_the_invitation(project, lead, client):
    _, link = invite(project, Role.ANNOTATOR, by=lead)
    assert "already exists" in join(client, link, "LEAD").text
    assert join(client, link, "other").status_code == 302


def test_a_removed_leads_invitations_die(project, outsider, client):
    membership = Membership.objects.create(project=project, user=outsider, role=Role.LEAD)
    _, link = invite(project, Role.LEAD, by=outsider)
    remove_member(membership)
    assert client.get(link).status_code == 410


def test_sign_in_ignores_the_case_of_the_name(member):
    assert sign_in("Annotator-A").status_code == 302


def test_sign_in_is_throttled_however_the_name_is_spelt(member):
    for name in ["annotator-a", "ANNOTATOR-A", " annotator-a", "ａnnotator-a", "Annotator-a"] * 2:
        sign_in(name, "wrong")
    assert sign_in("annotator-a").status_code == 429


def test_a_password_can_be_changed(member, pages_as):
    new = {"new_password1": "another dry lane", "new_password2": "another dry lane"}
    assert pages_as(member).post("/account/password/", {"old_password": PASSWORD} | new).status_code == 302
    assert sign_in(member.username).status_code == 200
    assert sign_in(member.username, "another dry lane").status_code == 302


def ask_for_reset(client, user, project):
    return client.post(reverse("reset-link", args=[user.memberships.get(project=project).pk]), follow=True)


def test_a_reset_link_works_once_and_ends_old_access(project, lead, member, pages_as, client):
    old_session = pages_as(member)
    create_token(member, "script")
    link = link_in(ask_for_reset(pages_as(lead), member, project).text.partition("copy")[2], "reset")
    new = {"new_password1": "another dry lane", "new_password2": "another dry lane"}
    assert client.post(client.get(link).url, new).url == "/"
    assert sign_in(member.username, "another dry lane").status_code == 302
    assert Client().get(link).context["validlink"] is False
    assert old_session.get("/").status_code == 302
    assert not ApiToken.objects.exists()


def test_a_lead_never_gains_another_project_through_a_reset(
    project, lead, member, outsider, pages_as, client
):
    earlier = link_in(ask_for_reset(pages_as(lead), member, project).text.partition("copy")[2], "reset")
    Membership.objects.create(project=outsider.memberships.get().project, user=member, role=Role.ANNOTATOR)
    assert "cannot reset its password" in ask_for_reset(pages_as(lead), member, project).text
    assert client.get(earlier).context["validlink"] is False


def test_a_token_is_stored_hashed_and_can_be_revoked(lead, pages_as, client):
    page = pages_as(lead).post("/account/", {"name": "script"})
    bearer = {"Authorization": f"Bearer {page.context['secret']}"}
    assert page.context["secret"] not in str(list(ApiToken.objects.values()))
    assert client.get("/api/projects/", headers=bearer).status_code == 200
    pages_as(lead).post(reverse("revoke-token", args=[ApiToken.objects.get().pk]))
    assert client.get("/api/projects/", headers=bearer).status_code == 401


@pytest.mark.parametrize("path", ["/", "/api/projects/"])
def test_a_signed_in_post_needs_the_csrf_token(lead, pages_as, path):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = pages_as(lead).cookies
    assert strict.post(path, {"name": "Forged"}, content_type="application/json").status_code == 403


def test_pages_allow_no_inline_or_foreign_code(db, client):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
