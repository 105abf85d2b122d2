import pytest

from annotator.models import Membership, Role, User
from tests.consensus.desk import Desk, confirm


@pytest.fixture
def desk(lead, novel):
    return Desk(lead, novel)


@pytest.fixture
def other_desk(project, novel):
    second = User.objects.create(username="second-lead")
    Membership.objects.create(project=project, user=second, role=Role.LEAD)
    return Desk(second, novel)


@pytest.fixture
def pair(layer_a, layer_b):
    """Two layers, confirmed but not submitted. In q2, A has the captain as the speaker and B his wife."""
    confirm(layer_a)
    confirm(layer_b, q2={"speaker": "wife", "suggested": ()})
    return layer_a, layer_b
