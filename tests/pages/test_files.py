import json

from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import etree
from msgspec.structs import replace

from annotator import formats
from annotator.models import Novel
from annotator.services.gold import current_gold
from annotator.services.jobs import run_waiting_jobs
from annotator.services.layers import read_layer
from tests import story

FOLDER = formats.write(replace(story.BOOK, annotations=story.ANSWERS))


def test_pasted_text_is_drafted_and_can_be_corrected_until_it_is_assigned(pages_as, lead, project):
    pages = pages_as(lead)
    pages.post(f"/projects/{project.pk}/upload/", {"title": "Keys", "text": story.TEXT.replace("\n", "\r\n")})
    run_waiting_jobs()
    novel = Novel.objects.get()
    assert (novel.title, novel.text, len(read_layer(novel.layers.get()).quotations)) == (
        "Keys",
        story.TEXT,
        5,
    )
    pages.post(
        f"/novels/{novel.pk}/chapters/",
        {f"join-{story.BREAK}": "on", "opening": "mrs. hale was", "title": "Garden"},
    )
    novel.refresh_from_db()
    assert novel.chapters[-1].title == "Garden"
    assert novel.chapters[-1].span.start == story.span("Mrs. Hale was").start


def test_assigned_chapters_keep_their_places(pages_as, lead, novel, layer_a):
    response = pages_as(lead).post(
        f"/novels/{novel.pk}/chapters/", {f"join-{story.BREAK}": "on"}, follow=True
    )
    assert b"only their titles can change" in response.content
    assert Novel.objects.get().chapters == story.BOOK.chapters


def test_a_folder_of_two_novels_keeps_its_paths(pages_as, lead, project):
    paths = [f"corpus/{folder}/{name}" for folder in ("One", "Two") for name in FOLDER]
    files = [SimpleUploadedFile(name, data) for name, data in FOLDER.items()] + [
        SimpleUploadedFile(name, data) for name, data in FOLDER.items()
    ]
    pages_as(lead).post(f"/projects/{project.pk}/upload/", {"folder": files, "paths": json.dumps(paths)})
    assert [
        (novel.title, len(current_gold(novel).annotations.quotations)) for novel in Novel.objects.all()
    ] == [("One", 5), ("Two", 5)]


def test_the_api_takes_a_zip_and_gives_a_corpus_with_its_index(api_as, lead, project):
    api = api_as(lead)
    upload = {"files": [SimpleUploadedFile("Key.zip", formats.pack(FOLDER))]}
    (novel,) = api.post(f"/api/projects/{project.pk}/upload/", upload, format="multipart").json()["novels"]
    api.patch(f"/api/novels/{novel['id']}/", {"title": 'A "Key"\r\n', "metadata": {"Genre": "=Story"}})
    download = api.get(f"/api/projects/{project.pk}/export/")
    again = formats.read_files([formats.File("corpus.zip", download.content)]).book
    assert (again.title, again.metadata["Genre"]) == ('A "Key"', "=Story")
    network = etree.fromstring(api.get(f"/api/novels/{novel['id']}/table/?name=network.graphml").content)
    assert len(network.findall(".//{*}edge")) == 5
    assert (
        api.get(f"/api/projects/{project.pk}/concordance/?speaker=hale&mention=nora&words=KEY").json()[
            "total"
        ]
        == 1
    )


def test_a_method_and_a_layer_are_scored_against_gold(pages_as, lead, novel, disputed):
    pages = pages_as(lead)
    address = pages.post(f"/novels/{novel.pk}/scores/", {"method": "sieves"}).url
    run_waiting_jobs()
    assert b"Trigram" in pages.get(address).content
    assert pages.get(f"/novels/{novel.pk}/scores/?layer=draft").context["scores"].figures["speaker"] == 1
