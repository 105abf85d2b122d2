"""From a novel's text to a draft, and from an annotator's answers to better suggestions."""

from annotator.suggest.attribution import CONTEXT_AHEAD, CONTEXT_BEFORE, Suggester, complete, draft
from annotator.suggest.speakers import DEFAULT_METHOD, METHODS

__all__ = ["CONTEXT_AHEAD", "CONTEXT_BEFORE", "DEFAULT_METHOD", "METHODS", "Suggester", "complete", "draft"]
