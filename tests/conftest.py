import uuid

import hypothesis
import pytest
from django.test import Client
from msgspec.structs import replace
from rest_framework.test import APIClient

from annotator.models import Layer, Membership, Role, User
from annotator.services.assignments import adopt_work, assign_novel, submit_assignment
from annotator.services.layers import read_layer, write_draft
from annotator.services.novels import add_novel
from annotator.services.projects import create_project
from annotator.services.saving import save_edit
from annotator.services.workspace.edits import CharacterChange, NewEdit, QuotationChange
from tests import story

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50
)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--only-database-tests", action="store_true", help="those that use the test database")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--only-database-tests"):
        fixtures = {"db", "transactional_db", "live_server"}
        items[:] = [i for i in items if fixtures & set(i.fixturenames) or i.get_closest_marker("django_db")]


@pytest.fixture
def lead(db):
    return User.objects.create(username="lead")


@pytest.fixture
def project(lead):
    return create_project("Test project", lead=lead)


@pytest.fixture
def add_annotator(project):
    def add(username):
        user = User.objects.create(username=username)
        Membership.objects.create(project=project, user=user, role=Role.ANNOTATOR)
        return user

    return add


@pytest.fixture
def annotator_a(add_annotator):
    return add_annotator("annotator-a")


@pytest.fixture
def annotator_b(add_annotator):
    return add_annotator("annotator-b")


@pytest.fixture
def outsider(db):
    """Leads a project of their own, and belongs to no other."""
    user = User.objects.create(username="outsider")
    create_project("Another project", lead=user)
    return user


@pytest.fixture
def novel(project):
    """The test story, with a fixed draft that does not depend on the suggester."""
    novel = add_novel(project, story.BOOK)
    write_draft(novel, story.DRAFT)
    return novel


@pytest.fixture
def layer_a(novel, annotator_a):
    return assign_novel(novel, annotator_a).layer


@pytest.fixture
def layer_b(novel, annotator_b):
    return assign_novel(novel, annotator_b).layer


def signed_in(client, user):
    if user is not None:
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def pages_as(db):
    """`pages_as(user)` is a Django test client; `None` is anonymous."""
    return lambda user: signed_in(Client(), user)


@pytest.fixture
def api_as(db):
    return lambda user: signed_in(APIClient(), user)


@pytest.fixture
def unaided(novel, annotator_a):
    """A layer with the story's spans and no suggestions, so that nothing depends on the model."""
    return assign_novel(novel, annotator_a, aid="none").layer


@pytest.fixture
def answered(novel, annotator_a):
    """A layer in which the story is rightly annotated."""
    return adopt_work(novel, story.ANSWERS, annotator=annotator_a).layer


@pytest.fixture
def disputed(novel, answered, annotator_b):
    """Two submitted layers, which differ on the speaker of q2 and on the type and addressees of q3."""
    other = adopt_work(novel, story.OTHER_ANSWERS, annotator=annotator_b).layer
    for layer in (answered, other):
        submit_assignment(layer.assignment)
    return answered, other


def stored(layer, key):
    return next((quotation for quotation in read_layer(layer).quotations if quotation.id == key), None)


def change(layer, quotations=None, characters=None, by=None):
    """Make one edit. Each item, by its key, gets a whole value, some fields in a dict, or None to go."""
    layer = Layer.objects.get(pk=layer.pk)
    now, changes = read_layer(layer), []
    for kind, rows, items, wanted in (
        (CharacterChange, layer.characters, now.characters, characters),
        (QuotationChange, layer.quotations, now.quotations, quotations),
    ):
        versions, by_id = dict(rows.values_list("key", "version")), {item.id: item for item in items}
        for key, value in (wanted or {}).items():
            whole = replace(by_id[key], **value) if isinstance(value, dict) else value
            changes.append(kind(key=key, base=versions.get(key), value=whole))
    save_edit(layer, NewEdit(uuid.uuid4(), "Edit", changes), by=by or layer.owner)


def edit(layer, key, **changes):
    """Change a quotation as its annotator would."""
    change(layer, {key: changes})
