"""Gathers the names that belong to one person.

The names' own words say who could be the same. The text says who is: two names of one person turn up in the
same scenes, but not side by side in a clause, and one never answers or speaks of the other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from annotator.scheme import NARRATOR, Gender
from annotator.suggest.person_names import NameParser, PersonName, forms_of, genders_agree
from annotator.suggest.scorer import Features, load_scorer, steps
from annotator.suggest.sightings import Usage

_MOST_RIVALS = 12
# Two entries for one speaker are merged with a click. One entry for two has to be taken apart by hand.
_CAUTION = 0.5


class Person:
    """One or more written forms that are taken to be one character."""

    def __init__(self, form: str, usage: Usage, name: PersonName) -> None:
        self.forms = Counter({form: usage.count})
        self.names = [name]
        self.usage = Usage()
        self.usage.absorb(usage)

    @property
    def stated_gender(self) -> Gender:
        return next((name.gender for name in self.names if name.gender != "U"), "U")

    @property
    def gender(self) -> Gender:
        male, female = self.usage.pronouns["M"], self.usage.pronouns["F"]
        implied: Gender = "M" if male > 2 * female + 1 else "F" if female > 2 * male + 1 else "U"
        return implied if self.stated_gender == "U" else self.stated_gender

    @property
    def kind(self) -> str:
        """The shape of the commonest form, such as "mrs last"."""
        title, first, last, _ = self.names[0]
        if not (title or first or last):
            return "narrator" if NARRATOR in self.forms else "description"
        title = title if title in ("", "mr", "mrs", "miss") else "title"
        return " ".join(filter(None, (title, first and "first", last and "last")))

    def absorb(self, other: "Person") -> None:
        self.forms.update(other.forms)
        self.names += other.names
        self.usage.absorb(other.usage)


class Gathering:
    """Takes the forms one by one, the commonest first. Each joins an earlier person or is a new one."""

    def __init__(self, names: Mapping[str, Usage], others: Mapping[str, Usage]) -> None:
        """`others` are the forms that are no proper names: descriptions, and the narrator."""
        parser = NameParser(form for form, usage in names.items() if usage.with_article * 2 <= usage.count)
        forms = [Person(form, usage, parser.parse(form)) for form, usage in names.items()]
        forms += [Person(form, usage, parser.describe(form)) for form, usage in others.items()]
        self.newcomers = sorted(forms, key=lambda form: (form.kind != "narrator", -form.usage.count))
        self.people: list[Person] = []
        self._bearers: defaultdict[str, dict[Person, None]] = defaultdict(dict)
        self._speakers: dict[int, Person] = {}
        self._called: dict[int, Person] = {}
        self._present: defaultdict[int, dict[Person, None]] = defaultdict(dict)
        # "Emma Woodhouse" is a bridge between "Emma" and "Miss Woodhouse".
        self._bridges: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for form in forms:
            _, first, last, _ = form.names[0]
            if first and last:
                self._bridges[first][last] += form.usage.count
                self._bridges[last][first] += form.usage.count

    def options(self, form: Person) -> dict[Person | None, Features]:
        """The evidence for each person that a form could join, and under None for its being someone new."""
        name, usage = form.names[0], form.usage
        words = [*sorted(forms_of(name.first)), name.last]
        if not (name.first and name.last):
            words += [word for word, _ in self._bridges[name.first or name.last].most_common(6)]
        if not (name.first or name.last):
            words.append(name.title)
        kin = [person for word in words if word for person in self._bearers[word]]
        replies = self._around(usage.calls, 1, self._speakers) + self._around(usage.turns, 1, self._called)
        alternations = self._around(usage.turns, 2, self._speakers)
        company = Counter(person for step in usage.steps for person in self._present[step])
        unnamed = not (name.first or name.last)
        likely = (replies.most_common(3), alternations.most_common(2), company.most_common(3 * unnamed))
        rivals = [*kin, *(person for ranking in likely for person, count in ranking if count > 1)]
        rivals = [person for person in dict.fromkeys(rivals) if _may_join(form, person)][: 2 * _MOST_RIVALS]

        narrated = steps("narrated", usage.narrated / usage.count, 0.05, 0.3, 0.7)
        options: dict[Person | None, Features] = {
            None: [f"new {form.kind}", *narrated, *steps("count", usage.count, 2, 4, 10, 40)]
        }
        weights = {person: _overlap(usage, person.usage) * person.usage.count**0.3 + 0.1 for person in rivals}
        kin_weight = sum(weights.get(person, 0) for person in set(kin))
        for person in rivals:
            options[person] = [
                *self._name_features(form, person),
                *_text_features(form, person),
                *steps("kin share", weights[person] / kin_weight if person in kin else 0, 0.1, 0.3, 0.6, 0.9),
                *steps("replies", replies[person], 2, 4, 10),
                *steps("reply share", replies[person] / (replies.total() + 2), 0.15, 0.3, 0.5, 0.7),
                *steps("alternates", alternations[person] / (alternations.total() + 2), 0.15, 0.3, 0.5),
            ]
        return options

    def settle(self, form: Person, host: Person | None) -> None:
        if host is None:
            self.people.append(host := form)
        else:
            host.absorb(form)
        title, first, last, _ = form.names[0]
        for word in (title, first, last):
            if len(self._bearers[word]) < _MOST_RIVALS:
                self._bearers[word][host] = None
        self._speakers.update(dict.fromkeys(form.usage.turns, host))
        self._called.update(dict.fromkeys(form.usage.calls, host))
        for step in form.usage.steps:
            self._present[step][host] = None

    @staticmethod
    def _around(quotations: set[int], distance: int, people: Mapping[int, Person]) -> Counter[Person]:
        """Who stands at a distance from these quotations, but not in them."""
        found = (
            person
            for at in sorted(quotations)
            for person in (people.get(at - distance), people.get(at + distance))
            if person is not None and person is not people.get(at)
        )
        return Counter(found)

    def _name_features(self, form: Person, person: Person) -> Iterator[str]:
        name = form.names[0]
        titles, firsts, lasts = ({n[part] for n in person.names} - {""} for part in range(3))
        title, first, last = map(_relation, name[:3], (titles, firsts, lasts))
        if first == "other" and not firsts.isdisjoint(forms_of(name.first)):
            first = "pet"
        bridges = self._bridges[name.first or name.last]
        bridged = (
            0
            if name.first and name.last
            else sum(bridges[word] for word in (lasts if name.first else firsts))
        )
        link = "shared" if {first, last} & {"same", "pet"} else "bridged" if bridged else "none"
        yield from (f"title {title}", f"first {first}", f"last {last}", f"first {first} last {last}")
        yield from (f"link {link}", f"link {link} title {title}", f"{link} {form.kind}")
        yield f"{link} {form.kind} to {person.kind}"
        yield (
            f"genders {form.gender} {person.gender}"
            if "U" in (form.gender, person.gender)
            else "genders known"
        )
        yield f"genders agree {genders_agree(form.gender, person.gender)}"
        if name.title and titles and title == "other":
            yield "titles " + " ".join(sorted((name.title, min(titles))))
        if link == "bridged":
            yield from steps("bridge", bridged, 2, 5)
            yield from steps("bridge share", bridged / bridges.total(), 0.3, 0.6, 0.95)


def gather(names: Mapping[str, Usage], others: Mapping[str, Usage]) -> list[Person]:
    gathering, scorer = Gathering(names, others), load_scorer("alias")
    for form in gathering.newcomers:
        options = gathering.options(form)
        odds = dict(zip(options, scorer.scores(options.values()), strict=True))
        odds[None] += _CAUTION
        gathering.settle(form, max(odds, key=odds.__getitem__))
    return gathering.people


def _may_join(form: Person, person: Person) -> bool:
    """Mr., Mrs. and Miss Hale are three people, whatever else the text suggests."""
    name = form.names[0]
    namesakes = (other for other in person.names if name.last and other.last == name.last)
    return genders_agree(form.stated_gender, person.stated_gender) and not any(
        {name.title, other.title} == {"mrs", "miss"} for other in namesakes
    )


def _relation(word: object, others: set[str]) -> str:
    return "absent" if not word else "same" if word in others else "other" if others else "new"


def _overlap(one: Usage, other: Usage) -> float:
    """The share of one's occurrences that lie near one of the other's."""
    near = other.steps
    return sum(n for at, n in one.steps.items() if at in near or at - 1 in near or at + 1 in near) / one.count


def _text_features(form: Person, person: Person) -> Iterator[str]:
    mine, theirs = form.usage, person.usage
    overlap = _overlap(mine, theirs)
    exchanges = sum(turn + 1 in theirs.turns or turn - 1 in theirs.turns for turn in mine.turns)
    spoken_of = len(mine.turns & theirs.spoken) + len(mine.spoken & theirs.turns)
    beside = sum(mine.beside[other] for other in person.forms)
    chances = overlap * mine.count
    clashes = (exchanges + spoken_of + beside) / (chances + 3)
    yield from steps("overlap", overlap, 0.1, 0.3, 0.5, 0.7, 0.9)
    yield from steps("clashes", clashes, 0.02, 0.05, 0.08, 0.12, 0.2, 0.3)
    yield from steps("exchanges", exchanges / (len(mine.turns) + 3), 0.05, 0.12, 0.25)
    yield from steps("spoken of", spoken_of / (chances + 3), 0.02, 0.06, 0.15)
    yield from steps("peace", chances if clashes < 0.08 else 0, 3, 8, 20)
    yield from steps("larger", theirs.count / mine.count, 3, 10, 50)
    # A speaker whom nobody calls by any name so far has a name still to come.
    yield f"called {bool(mine.calls)} {len(theirs.calls) * 20 > len(theirs.turns)}"
    yield f"tagged {len(mine.turns) > 2} {len(theirs.turns) > 2}"
