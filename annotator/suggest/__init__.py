"""From a novel's text to a draft, and from an annotator's answers to better suggestions."""

from annotator.suggest.attribution import CONTEXT_AFTER, CONTEXT_BEFORE, attribute, complete, draft
from annotator.suggest.speakers import DEFAULT_METHOD, METHODS

__all__ = ["CONTEXT_AFTER", "CONTEXT_BEFORE", "DEFAULT_METHOD", "METHODS", "attribute", "complete", "draft"]
