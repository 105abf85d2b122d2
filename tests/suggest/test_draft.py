import pytest
from msgspec.structs import replace

from annotator.analysis.scoring import score
from annotator.sample import STORY, sample_layers
from annotator.scheme import ATTRIBUTES, Annotations, Character, Quotation, Span
from annotator.suggest import Suggester, draft
from annotator.suggest.duplicates import likely_duplicates
from annotator.suggest.outline import outline

TEXT = STORY.read_text(encoding="utf-8")


def speeches(text, **options):
    return [[part.of(text) for part in quotation.parts] for quotation in outline(text, **options).quotations]


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»"])
def test_each_style_of_marks_among_apostrophes(marks):
    text = "<It's the boys' boat,> said Tom, <and I can't row.>\n\n<Then don't,> said Ann.\n".translate(
        str.maketrans("<>", marks)
    )
    assert speeches(text) == [["It's the boys' boat,", "and I can't row."], ["Then don't,"]]


def test_dashes_and_french():
    assert speeches("—Come in, said Tom, and sit down.\n\n—I will.\n") == [
        ["Come in,", "and sit down."],
        ["I will."],
    ]
    assert (
        speeches("« Entrez, dit Paul, et asseyez-vous.\n\n— Merci. »\n", language="fr")[0][1]
        == "et asseyez-vous."
    )


def test_a_stray_mark_spoils_one_paragraph_and_a_title_is_no_speech():
    text = 'He was "six feet tall.\n\nShe had read "The Old Mill" twice.\n\n"Yes," said Ann.\n\n"No," said Tom.\n'
    assert speeches(text)[-2:] == [["Yes,"], ["No,"]]
    assert ["The Old Mill"] not in speeches(text)


def test_a_speech_over_two_paragraphs_is_one_quotation():
    assert speeches('"I went home," said Tom. "It was late.\n\n"Then I slept."\n') == [
        ["I went home,", "It was late.", "Then I slept."]
    ]


def test_titles_tell_people_apart_and_unnamed_speakers_and_the_narrator_are_listed():
    speakers = ["said Mr. Hale", "said the landlord", "said Mrs. Hale", "said Miss Hale", "I said"]
    text = "A STORY\n\nBy Ann Hale\n\n" + "".join(f'"It is late," {tag}.\n\n' for tag in speakers) * 3
    names = [character.names for character in outline(text).characters]
    assert sorted(names)[:4] == [("Miss Hale",), ("Mr. Hale",), ("Mrs. Hale",), ("The Landlord",)]
    assert ("The Narrator", "_narr") in names


def test_the_sample_story_is_mostly_right():
    figures = score(TEXT, sample_layers(TEXT)[0], draft(TEXT)).figures()
    assert min(figures[name] for name in ("span_f1", "grouping_f1", "type", "speaker", "mention_f1")) >= 0.7


@pytest.mark.parametrize("text", ["", "No speech here.", '"', '"Who?"', '"A" ' * 300, "🎩 “…”"])
def test_odd_texts_are_drafted_without_error(text):
    assert all(q.span.end <= len(text) for q in draft(text).quotations)


@pytest.mark.parametrize(("first", "second"), [("ann", "tom"), ("tom", "ann")])
def test_one_answer_mends_the_rest_of_a_conversation(first, second):
    lines = ["Are you cold?", "A little.", "Shall we go in?", "Not yet.", "Why not?"]
    text = "Ann and Tom stood at the gate.\n\n" + "".join(f'"{line}"\n\n' for line in lines)
    spans = [Span(at := text.index(line), at + len(line)) for line in lines]
    quotations = [Quotation(f"q{n}", (span,), suggested=ATTRIBUTES) for n, span in enumerate(spans)]
    quotations[0] = replace(quotations[0], speaker=first, addressees=(second,), suggested=("mentions",))
    cast = (Character("ann", "Ann", gender="F"), Character("tom", "Tom", gender="M"))
    suggestions = list(Suggester(text, Annotations(cast, tuple(quotations))).refresh(0))
    assert [each.quotation.speaker for each in suggestions] == [first, second, first, second, first]
    assert suggestions[0].quotation.mentions[0].referents == (second,)
    assert suggestions[2].speakers[0].reason == "takes their turn"


def test_likely_duplicates():
    names = ["Tom Hale", "Mr. Hale", "Mrs. Hale", "Miss Lucas", "Lady Lucas"]
    assert likely_duplicates([Character(name, name) for name in names]) == [("Tom Hale", "Mr. Hale")]


def test_the_narrator_is_whoever_the_annotator_last_took_for_i():
    text = '"Good day," I said.\n\n"Come in," said Tom.\n\n"Thank you," I replied.\n'
    cast = (Character("ann", "Ann", ("_narr",)), Character("ned", "Ned"), Character("tom", "Tom"))
    first, *rest = draft(text, characters=cast).quotations
    assert first.speaker == "ann"
    answered = Annotations(cast, (replace(first, speaker="ned", addressees=("tom",), confirmed=True), *rest))
    assert [each.quotation.speaker for each in Suggester(text, answered).refresh(1)] == ["tom", "ned"]
