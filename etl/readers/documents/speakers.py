"""Who a ParlaMint speaker was on a given day, by the rules with which the project makes its own tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from lexhouse.etl.readers.documents.safe_xml import (
    XML_ID,
    XML_LANG,
    Element,
    discard,
    elements,
    name_of,
    words_in,
)
from lexhouse.etl.readers.files import InputFile

_MEMBERS = ("member", "candidateMP", "president", "vicePresident", "secretary", "representative")
_PARTIES = ("parliamentaryGroup", "politicalParty")  # in order of preference


class _Span(NamedTuple):
    """Something that holds from one date to another. Either may be a year or a month, or empty for no limit."""

    value: str
    first: str
    last: str

    def holds(self, day: str) -> bool:
        return self.first[: len(day)] <= day and day[: len(self.last)] <= self.last[: len(day)]


class _Person(NamedTuple):
    names: list[_Span]
    memberships: list[_Span]
    ministries: list[_Span]
    fields: dict[str, str]


class _Organisation(NamedTuple):
    role: str
    short_name: str
    name: str


@dataclass
class Speakers:
    people: dict[str, _Person] = field(default_factory=dict)
    organisations: dict[str, _Organisation] = field(default_factory=dict)
    statuses: list[tuple[str, _Span]] = field(default_factory=list)  # Coalition or Opposition, and a party

    def read(self, file: InputFile) -> None:
        """Take in the people, organisations and coalitions that the file lists."""
        with file.binary() as stream:
            for element in elements(file, stream, "{*}person", "{*}org", "{*}relation", "{*}u"):
                self.add(element)
                discard(element)

    def add(self, element: Element) -> None:
        match name_of(element), element.get("name"):
            case "person", _:
                self.people[element.get(XML_ID)] = _person(element)
            case "org", _:
                self.organisations[element.get(XML_ID)] = _organisation(element)
            case "relation", "coalition" | "opposition" as status:
                parties = element.get("mutual" if status == "coalition" else "active", "").split()
                self.statuses += [(status.title(), _span(element, each.lstrip("#"))) for each in parties]

    def fields(self, who: str, day: str) -> dict[str, str]:
        """The speaker's name, party and so on. Several parties at once are joined by semicolons."""
        if who not in self.people:
            return {}
        person = self.people[who]
        member_of = _on(day, person.memberships)
        known = [self.organisations[each] for each in member_of if each in self.organisations]
        by_role = ([each for each in known if each.role == role] for role in _PARTIES)
        parties = next(filter(None, by_role), [])
        statuses = (
            status for status, party in self.statuses if party.value in member_of and party.holds(day)
        )
        return person.fields | {
            "speaker": next(iter(_on(day, person.names) or [each.value for each in person.names]), who),
            "party": ";".join(party.short_name for party in parties),
            "party_name": ";".join(party.name for party in parties),
            "party_status": min(statuses, default=""),
            "mp": "MP" if any(each.role == "parliament" for each in known) else "notMP",
            "minister": "Minister" if _on(day, person.ministries) else "notMinister",
        }


def _on(day: str, spans: Iterable[_Span]) -> list[str]:
    return list(dict.fromkeys(span.value for span in spans if span.holds(day)))


def _span(element: Element, value: str) -> _Span:
    return _Span(value, element.get("from", "")[:10], element.get("to", "")[:10])


def _person(person: Element) -> _Person:
    affiliations = [(each.get("role"), each) for each in person.iterchildren("{*}affiliation")]
    sex, birth = person.find("{*}sex"), person.find("{*}birth")
    return _Person(
        [_span(name, _name(name)) for name in _in_own_language(person.findall("{*}persName"))],
        [_span(each, each.get("ref", "").lstrip("#")) for role, each in affiliations if role in _MEMBERS],
        [_span(each, "minister") for role, each in affiliations if role == "minister"],
        {
            "gender": "" if sex is None else sex.get("value", ""),
            "birth": "" if birth is None else birth.get("when", "")[:4],
        },
    )


def _name(name: Element) -> str:
    """Surnames, a comma, forenames and a patronym."""
    parts = [(name_of(part), part.get("type"), words_in(part)) for part in name]
    last = [text for tag, kind, text in parts if tag in ("surname", "nameLink") and kind != "patronym"]
    first = [text for tag, kind, text in parts if tag == "forename" or kind == "patronym"]
    return ", ".join(filter(None, [" ".join(last), " ".join(first)])) or words_in(name)


def _organisation(organisation: Element) -> _Organisation:
    def name(full: tuple[str | None, ...]) -> str:
        names = _in_own_language(
            [each for each in organisation.iterchildren("{*}orgName") if each.get("full") in full]
        )
        return words_in(names[-1]) if names else organisation.get(XML_ID, "").split(".", 1)[-1]

    return _Organisation(organisation.get("role", ""), name(("abb", "init")), name(("yes", None)))


def _in_own_language(names: list[Element]) -> list[Element]:
    """Those in the language of the list, if there are any."""
    own = (
        next((each.get(XML_LANG) for each in names[0].iterancestors() if each.get(XML_LANG)), None)
        if names
        else None
    )
    return [name for name in names if name.get(XML_LANG, own) == own] or names
