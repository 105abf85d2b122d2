from annotator.models import consensus, edits
from annotator.models.accounts import ApiToken, User
from annotator.models.jobs import Job, WorkerPulse
from annotator.models.layers import Assignment, Coverage, Layer, StoredCharacter, StoredQuotation
from annotator.models.novels import Novel, Text
from annotator.models.projects import Invitation, Membership, Project, Role

__all__ = [
    "ApiToken",
    "Assignment",
    "Coverage",
    "Invitation",
    "Job",
    "Layer",
    "Membership",
    "Novel",
    "Project",
    "Role",
    "StoredCharacter",
    "StoredQuotation",
    "Text",
    "User",
    "WorkerPulse",
    "consensus",
    "edits",
]
