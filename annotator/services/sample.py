from django.db import transaction
from msgspec.structs import replace

from annotator import formats
from annotator.models import Novel, User
from annotator.sample import STORY, sample_layers
from annotator.services.assignments import adopt_work
from annotator.services.layers import write_draft
from annotator.services.novels import add_novel
from annotator.services.projects import create_project
from annotator.suggest import draft


def sample_novel(user: User) -> Novel:
    """The user's own sample story, made on first use. It is short enough to draft without a job."""
    if existing := Novel.objects.led_by(user).filter(project__is_sample=True).first():
        return existing
    book = formats.read_files([formats.File(STORY.name, STORY.read_bytes())]).book
    drafted = draft(book.text)
    with transaction.atomic():
        project = create_project("Sample project", lead=user, is_sample=True)
        novel = add_novel(project, replace(book, title="The Ferry Bell"))
        write_draft(novel, drafted)
        for letter, layer in zip("AB", sample_layers(book.text), strict=True):
            adopt_work(novel, layer, name=f"Model-labelled {letter}")
    return novel
