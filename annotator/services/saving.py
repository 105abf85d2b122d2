"""Where an edit from the workspace goes."""

from annotator.models import Layer, User
from annotator.services.consensus.blindness import end_blindness_of_a_lead
from annotator.services.consensus.correcting import edit_gold
from annotator.services.workspace.edits import NewEdit, apply_edit


def save_edit(layer: Layer, edit: NewEdit, *, by: User) -> None:
    if layer.kind == Layer.Kind.GOLD:
        edit_gold(layer.novel, edit, by)
        return
    if layer.kind == Layer.Kind.ANNOTATOR:
        end_blindness_of_a_lead(layer, by)
    apply_edit(layer, edit, by=by)
