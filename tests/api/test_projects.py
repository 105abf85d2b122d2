from annotator.models import Job


def test_a_project_can_be_set_up_through_the_api(lead, outsider, api_as, pages_as):
    api = api_as(lead)
    project = api.post("/api/projects/", {"name": "Gaskell", "guidelines": "Listen."}).json()
    invitation = api.post(f"/api/projects/{project['id']}/invitations/", {"role": "annotator"}).json()
    pages_as(outsider).post(invitation["path"])
    members = api.get(f"/api/projects/{project['id']}/members/").json()["results"]
    assert [(member["username"], member["role"]) for member in members] == [
        ("lead", "lead"),
        ("outsider", "annotator"),
    ]
    assert api_as(outsider).get(f"/api/projects/{project['id']}/").json()["guidelines"] == "Listen."


def test_lists_are_paged(project, lead, annotator_a, annotator_b, api_as):
    first = api_as(lead).get(f"/api/projects/{project.pk}/members/?page_size=2").json()
    second = api_as(lead).get(first["next"]).json()
    assert (first["count"], len(first["results"]), len(second["results"]), second["next"]) == (3, 2, 1, None)


def test_a_refusal_is_a_400_that_gives_the_reason(novel, lead, annotator_a, api_as):
    def assign():
        return api_as(lead).post(f"/api/novels/{novel.pk}/assign/", {"annotator": "Annotator-A"})

    assert assign().json()["last_chapter"] == 1
    again = assign()
    assert (again.status_code, again.json()) == (
        400,
        {"detail": "annotator-a is already assigned to some of these chapters."},
    )


def test_a_job_can_be_followed_and_retried(novel, lead, api_as):
    api = api_as(lead)
    job = api.post(f"/api/novels/{novel.pk}/draft/").json()
    Job.objects.update(state="failed", error="Out of ink")
    assert api.get(f"/api/jobs/{job['id']}/").json()["error"] == "Out of ink"
    assert api.post(f"/api/jobs/{job['id']}/retry/").json()["state"] == "waiting"
