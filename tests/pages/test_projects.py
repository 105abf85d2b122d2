from django.urls import reverse

from annotator.models import Assignment, Layer, Project
from annotator.services.layers import read_layer


def test_a_deleted_novel_is_hidden_and_comes_back_whole(novel, lead, annotator_a, layer_a, pages_as):
    leads, annotators, before = pages_as(lead), pages_as(annotator_a), read_layer(layer_a)
    assert "Delete The Key?" in leads.get(reverse("delete-novel", args=[novel.pk])).text
    assert "The Key" in annotators.get("/").text
    leads.post(reverse("delete-novel", args=[novel.pk]))
    assert "The Key" not in annotators.get("/").text
    assert annotators.get(layer_a.get_absolute_url()).status_code == 404
    leads.post(reverse("restore-novel", args=[novel.pk]))
    assert read_layer(Layer.objects.owned_by(annotator_a).get()) == before


def test_a_deleted_project_is_hidden_and_comes_back(project, lead, annotator_a, layer_a, pages_as):
    leads = pages_as(lead)
    leads.post(reverse("delete-project", args=[project.pk]))
    assert not Layer.objects.visible_to(annotator_a).exists()
    assert "Deleted projects" in leads.get("/").text
    leads.post(reverse("restore-project", args=[project.pk]))
    assert list(Layer.objects.visible_to(annotator_a)) == [layer_a]


def test_the_last_lead_cannot_leave(project, lead, pages_as):
    page = pages_as(lead).post(reverse("remove-member", args=[lead.memberships.get().pk]), follow=True)
    assert "A project needs a lead" in page.text
    assert project.is_led_by(lead)


def test_assigning_several_people_is_all_or_nothing(novel, lead, annotator_a, layer_b, pages_as):
    terms = {"first_chapter": 0, "last_chapter": 1, "aid": "all"}
    page = pages_as(lead).post(
        novel.get_absolute_url(), terms | {"annotators": [annotator_a.pk, layer_b.owner_id]}
    )
    assert "annotator-b is already assigned" in page.text
    assert Assignment.objects.get().layer == layer_b


def test_guidelines_are_markdown_that_runs_and_fetches_nothing(project, lead, annotator_a, pages_as):
    text = "**Listen** <script>x()</script> [a](javascript:x()) ![b](http://127.0.0.1/b.png)"
    pages_as(lead).post(reverse("edit-guidelines", args=[project.pk]), {"guidelines": text})
    html = pages_as(annotator_a).get(reverse("guidelines", args=[project.pk])).context["html"]
    assert "<strong>Listen</strong> &lt;script&gt;" in html
    assert "<img" not in html
    assert 'href="javascript' not in html


def test_the_sample_is_made_once_with_two_layers_that_differ(lead, pages_as):
    client = pages_as(lead)
    assert client.post("/sample/").url == client.post("/sample/").url
    first, second = Layer.objects.filter(kind="annotator", novel__project=Project.objects.get(is_sample=True))
    assert (first.name, second.name) == ("Model-labelled A", "Model-labelled B")
    assert read_layer(first).quotations != read_layer(second).quotations
