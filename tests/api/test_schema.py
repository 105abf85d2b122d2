"""No request that the OpenAPI document allows, or nearly allows, may crash the server."""

import hypothesis
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from schemathesis.checks import not_a_server_error

from annotator.services.accounts import create_token
from annotator.services.consensus.rounds import open_round
from annotator.services.drafts import start_draft


def test_no_request_gets_a_server_error(api_as, lead, novel, disputed):
    open_round(novel, lead)
    owner = disputed[0].owner
    ids = {
        "novels": novel.pk,
        "projects": novel.project_id,
        "layers": disputed[0].pk,
        "assignments": disputed[0].assignment.pk,
        "jobs": start_draft(novel).pk,
    }
    tokens = {user: create_token(user, "Fuzzing") for user in (lead, owner)}
    schema = schemathesis.openapi.from_dict(
        api_as(lead).get("/api/schema/?format=json", HTTP_ACCEPT="application/json").json()
    )
    schema.app = WSGIHandler()
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 60

    def fuzz(operation):
        kind = operation.path.split("/")[2]
        headers = {
            "Authorization": f"Bearer {tokens[owner if kind == 'layers' else lead]}",
            "Host": "localhost",
        }

        @hypothesis.settings(
            max_examples=5, suppress_health_check=list(hypothesis.HealthCheck), phases=["generate"]
        )
        @hypothesis.given(
            operation.as_strategy() | operation.as_strategy(schemathesis.GenerationMode.NEGATIVE)
        )
        def send(case):
            if kind in ids and "id" in (case.path_parameters or {}):
                case.path_parameters["id"] = ids[kind]
            with transaction.atomic():
                case.call_and_validate(headers=headers, checks=[not_a_server_error])
                transaction.set_rollback(True)

        send()

    for signal in (request_started, request_finished):  # The test's transaction must outlast each request.
        signal.disconnect(close_old_connections)
    try:
        for operation in operations:
            fuzz(operation)
    finally:
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)
