from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.agreement.comparison import Comparison
from annotator.agreement.matching import matched_sides
from annotator.agreement.report import report
from annotator.agreement.settlement import Settlement
from annotator.scheme import Annotations, Mention, Span
from annotator.scheme.attributes import ATTRIBUTE_TABLE
from tests.layers import books


def sides(*layers):
    return matched_sides({f"side {n}": layer for n, layer in enumerate(layers)}, finished=True)


def compare(text, *layers):
    return Comparison(text, sides(*layers))


def verdicts(comparison):
    return [(item.span, item.state, item.differences) for item in comparison.items]


def altered(quotation, aspect, characters):
    """The quotations that differ from this one in just that aspect, or None if there can be none."""
    last = quotation.parts[-1]
    other = next(c.id for c in characters if c.id != quotation.speaker)
    match aspect:
        case "span":
            return [replace(quotation, parts=(*quotation.parts[:-1], Span(last.start, last.end - 2)))]
        case "grouping" if len(quotation.parts) > 1:
            inside = tuple(m for m in quotation.mentions if last.contains(m.span))
            head = replace(
                quotation,
                parts=quotation.parts[:-1],
                mentions=quotation.mentions[: len(quotation.mentions) - len(inside)],
            )
            return [head, replace(quotation, id=f"{quotation.id}b", parts=(last,), mentions=inside)]
        case "speaker":
            return [replace(quotation, speaker=other)]
        case "addressees":
            return [replace(quotation, addressees=tuple(sorted(set(quotation.addressees) ^ {other})))]
        case "type":
            return [replace(quotation, type="Anaphoric" if quotation.type == "Explicit" else "Explicit")]
        case "referring_expression":
            return [replace(quotation, referring_expression=(Span(2, 4),))]
        case "mentions":
            return [
                replace(
                    quotation,
                    mentions=(*quotation.mentions, Mention(Span(last.end - 4, last.end - 1), (other,))),
                )
            ]
    return None


@st.composite
def disputes(draw):
    book = draw(books())
    quotations, planted = [], []
    for quotation in book.annotations.quotations:
        aspect = draw(st.sampled_from([None, *(attribute.name for attribute in ATTRIBUTE_TABLE)]))
        changed = altered(quotation, aspect, book.annotations.characters)
        quotations += changed or [quotation]
        planted.append((aspect,) if changed else ())
    return book.text, book.annotations, replace(book.annotations, quotations=tuple(quotations)), planted


@given(books())
def test_a_layer_agrees_with_itself(book):
    found = report(compare(book.text, book.annotations, book.annotations))
    assert (found.agreed, found.disagreements, found.characters) == (len(book.annotations.quotations), [], [])
    assert {measure.observed for measure in found.agreement.values()} <= {1, None}


@given(disputes())
def test_every_planted_difference_is_found_and_nothing_else(dispute):
    text, one, other, planted = dispute
    assert [item.differences for item in compare(text, one, other).items] == planted


@given(disputes())
def test_swapping_sides_and_renaming_and_reordering_characters_changes_nothing(dispute):
    text, one, other, _ = dispute
    renamed = Annotations(
        tuple(
            replace(c, id=f"x{c.id}", name=f"Other {c.id}", aliases=c.names)
            for c in reversed(other.characters)
        ),
        tuple(quotation.recast("x{}".format) for quotation in other.quotations),
    )
    assert verdicts(compare(text, renamed, one)) == verdicts(compare(text, one, other))


@given(disputes())
def test_two_of_three_carry_the_vote(dispute):
    text, one, other, _ = dispute
    settlement = Settlement(text, sides(other, one, one))
    first = settlement.comparison.sides[1]
    voted = [replace(q, provenance=None) for case in settlement.cases for q in case.gold]
    assert voted == [quotation.recast(first.persons.get) for quotation in one.quotations]
