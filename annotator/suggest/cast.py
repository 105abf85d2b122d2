"""Drafts the character list: the named people, the unnamed speakers and the narrator."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from annotator.scheme import GROUP, NARRATOR, UNKNOWABLE, Character, Span
from annotator.suggest.aliases import Person, gather
from annotator.suggest.lexicon import FIRST_NAMES, KINSHIP, PERSON_NOUNS, PLURAL_NOUNS, TITLES, wordset
from annotator.suggest.sightings import Sightings, Usage

# In a tag, these mostly stand for someone who has a name.
_ANYONE = wordset(
    """man woman lady gentleman girl boy child lad fellow youth person creature other latter former voice reply
    answer speaker first second third last same one two elder younger friend companion female poor rest"""
) | set(KINSHIP)
_VAGUE = wordset("old young little other poor good same elder younger first second latter worthy")
_NOT_PEOPLE = wordset(
    """god lord heaven heavens christ jesus jove providence devil gad dieu christmas chapter monday tuesday
    wednesday thursday friday saturday sunday january february march july september october november december"""
)
_PLACES = wordset(
    """street road square park house hall lane place court abbey church hill end lodge avenue bridge club hotel
    gardens college school city town farm cottage station inn river lake island company"""
)


def find_characters(text: str, quotations: Sequence[Sequence[Span]]) -> tuple[Character, ...]:
    """Those who speak most come first. `quotations` holds the parts of each, in the order of the text."""
    names, others = find_forms(text, quotations)
    listed = [person for person in gather(names, others) if _is_worth_listing(person, len(text))]
    listed.sort(key=lambda person: (-len(person.usage.turns), -person.usage.count))
    entries = [(_names(person, names), person.gender) for person in listed]
    entries += [([GROUP], "X"), ([UNKNOWABLE], "X")]
    return tuple(
        Character(f"c{number}", name, tuple(aliases), gender)
        for number, ((name, *aliases), gender) in enumerate(entries)
    )


def find_forms(text: str, quotations: Sequence[Sequence[Span]]) -> tuple[dict[str, Usage], dict[str, Usage]]:
    """The proper names that may be people's, and the speakers that tags give without a name."""
    sightings = Sightings(text, quotations)
    names = {form: usage for form, usage in sightings.names.items() if _may_be_person(form, usage)}
    names = {
        form: usage for form, usage in names.items() if usage.count > 1 or _is_credible(form, usage, names)
    }
    others = _unnamed(sightings.descriptions)
    if len(sightings.narrator.turns) >= max(2, len(quotations) / 100):
        others[NARRATOR] = sightings.narrator
    return names, others


def _may_be_person(form: str, usage: Usage) -> bool:
    words = form.lower().replace(".", "").split()
    if len(usage.turns) > usage.count / 20:
        return True
    if len(words) > 1 and words[0] in TITLES:
        return words[-1] not in _PLACES or len(words) == 2
    if words[-1] in _NOT_PEOPLE or words[-1] in PLURAL_NOUNS or (len(words) > 1 and words[-1] in _PLACES):
        return False
    if words[0] in TITLES:
        return usage.with_article * 3 > usage.count
    return words[0] in FIRST_NAMES or (
        usage.placed * 4 < usage.count and usage.with_article * 2 < usage.count
    )


def _is_credible(form: str, usage: Usage, names: Collection[str]) -> bool:
    """Whether a form that occurs once is a name, and not two words that met by chance."""
    first, *rest = form.split()
    if not rest:
        return bool(usage.turns) or first.lower() in FIRST_NAMES
    titled = first.lower().rstrip(".") in TITLES
    return len(rest) <= 1 + titled and (titled or first in names or first.lower() in FIRST_NAMES)


def _unnamed(descriptions: dict[str, Usage]) -> dict[str, Usage]:
    """One speaker for each noun: "the fat landlord" is "the landlord"."""
    speakers: dict[str, Usage] = {}
    for description, usage in descriptions.items():
        words = description.split()
        noun = words[-1].rpartition("-")[2]
        if noun in PLURAL_NOUNS or (noun not in PERSON_NOUNS and usage.count < 3):
            continue
        if words[-1] not in _ANYONE:
            words = words[-1:]
        elif _VAGUE.issuperset(words[:-1]) or usage.count < 2 or noun not in PERSON_NOUNS:
            continue
        speakers.setdefault(" ".join(map(str.capitalize, ("the", *words))), Usage()).absorb(usage)
    return speakers


def _is_worth_listing(person: Person, length: int) -> bool:
    """Everyone who speaks. Of the rest, those who are surely people, and not just named in passing."""
    usage = person.usage
    if usage.turns:
        return True
    sure = any(name.title or name.first in FIRST_NAMES for name in person.names)
    if all(not name.first and not name.last for name in person.names):
        return False
    in_speech = usage.count - usage.narrated
    often = 2 if length < 100_000 else 3
    return (sure and in_speech >= often) or (len(usage.calls) >= 3 and usage.unprompted * 2 > usage.count)


def _names(person: Person, usages: Mapping[str, Usage]) -> list[str]:
    """The main name comes first: the commonest proper name, in full where that is usual enough."""
    forms = [form for form, _ in person.forms.most_common()]
    if forms == [NARRATOR]:
        return ["The Narrator", NARRATOR]
    with_article = {
        form for form in forms if form in usages and usages[form].with_article * 2 > usages[form].count
    }
    proper = [form for form in forms if form in usages and form not in with_article]
    main = proper[0] if proper else next(form for form in forms if form != NARRATOR)
    if " " not in main:
        fuller = (form for form in proper if main in form.split()[:1] + form.split()[-1:] and " " in form)
        main = next((form for form in fuller if _is_usual(form, main, person)), main)
    spellings = ((f"The {form}", form) if form in with_article else (form,) for form in (main, *forms))
    return list(dict.fromkeys(chain.from_iterable(spellings)))


def _is_usual(fuller: str, word: str, person: Person) -> bool:
    """ "Tom Hale" serves for "Tom" if it occurs twice, but "Mr. Hale" for "Hale" only if it is common."""
    titled = fuller.split()[0].lower().rstrip(".") in TITLES
    return person.forms[fuller] >= (person.forms[word] / 4 if titled else 2)
