"""A simulated annotator, who goes through a novel and corrects each live suggestion to gold before the next."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from annotator.analysis.corrections import Action, Correction, next_correction
from annotator.scheme import ATTRIBUTES, Annotations, Quotation
from annotator.suggest import CONTEXT_AHEAD, CONTEXT_BEFORE, Suggester

ENTER = Action("key", "Enter")
OF_MENTIONS = ("false mention", "missed mention", "referents")


class Step(NamedTuple):
    suggested: Quotation  # What was on screen on arriving.
    corrections: list[Correction]

    @property
    def actions(self) -> list[Action]:
        return [*(action for correction in self.corrections for action in correction.actions), ENTER]


def unanswered(gold: Annotations) -> Annotations:
    """The characters and the quotations' spans."""
    return Annotations(
        gold.characters, tuple(Quotation(q.id, q.parts, suggested=ATTRIBUTES) for q in gold.quotations)
    )


def replay(text: str, gold: Annotations) -> Iterator[Step]:
    layer = list(unanswered(gold).quotations)

    def refresh(number: int) -> tuple[Suggester, Quotation]:
        """With the very context that the workspace gives it."""
        first = max(0, number - CONTEXT_BEFORE)
        suggester = Suggester(
            text, Annotations(gold.characters, tuple(layer[first : number + CONTEXT_AHEAD]))
        )
        return suggester, next(suggester.refresh(number - first)).quotation

    for number, answer in enumerate(gold.quotations):
        suggester, shown = refresh(number)
        step = Step(shown, [])
        while correction := next_correction(
            text, gold.characters, shown, answer, layer[number - 1] if number else None
        ):
            step.corrections.append(correction)
            layer[number] = shown = correction.result
            if correction.attribute == "speaker" and "addressees" in shown.suggested:
                suggester, shown = refresh(number)
            else:  # Nothing else that a refresh would fill in can have changed.
                shown = suggester.with_mentions(min(number, CONTEXT_BEFORE), shown)
        layer[number] = replace(shown, confirmed=True)
        yield step
