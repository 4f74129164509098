"""Decides which names across a corpus are one entity.

Names can be linked only within a family, or across a hyphen.
A rule that joins names of a new sort needs a kin or a tie in `circles` too.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from newsglass.analysis.entities.equivalents import known_as, without_country
from newsglass.analysis.entities.names import ADJECTIVE, PERSON, PLACE, Name, acronym, short_names
from newsglass.analysis.entities.russian_names import FEMALE, MALE
from newsglass.analysis.entities.sounds import outline, sound

# A short name goes to a full one that has this much of the documents of all that it may stand for...
_DOMINANT = 0.75
# ...unless it is this many times as common, and so probably somebody else's.
_TOO_COMMON = 20
# A name is taken for a slip of the tagger if another, alike but for its type or a word, is this many times as common.
_USUAL = 4
_SAFE_CONSONANTS = 6
_SAFE_LETTERS = 5
_SAFE_INITIALS = 3
_NICKNAMES = """
    andy:andrew ben:benjamin bernie:bernard bill:william bob:robert chris:christopher chuck:charles dan:daniel
    dave:david dick:richard doug:douglas ed:edward greg:gregory jeff:jeffrey jerry:jerrold jim:james joe:joseph
    ken:kenneth liz:elizabeth matt:matthew mike:michael nick:nicholas pete:peter ron:ronald rudy:rudolph steve:steven
    tim:timothy tom:thomas tony:anthony
"""
_FORMAL = dict(pair.split(":") for pair in _NICKNAMES.split())
_ARTICLES = ("al", "el", "аль", "эль")
_FEMININE = re.compile("(?:[eo]va|ina|aya)$")


@dataclass(slots=True, eq=False)
class _Member:
    id: int
    name: Name
    documents: int
    abbreviated: int
    # Its documents and those of the names that are linked to it.
    total: int
    target: "_Member | None" = None

    @property
    def root(self) -> "_Member":
        return self.target.root if self.target else self

    def join(self, other: "_Member") -> None:
        own, theirs = self.root, other.root
        if own is not theirs:
            own.target = theirs
            theirs.total += own.total


def family(name: Name) -> str:
    if name.type == PERSON:
        return outline(name.words[-1], name.language).rstrip("n")
    bare = found[0] if (found := without_country(name)) else name
    if code := known_as(bare):
        return code
    letters = acronym(bare) if len(bare.words) >= _SAFE_INITIALS else None
    words = letters.words if letters and len(letters.words[0]) >= _SAFE_INITIALS else bare.words
    return " ".join([outline(word, name.language) for word in words]).rstrip("n")


def parted(name: Name) -> Name:
    """A person's name without hyphens or Arabic articles: Kim Jong Un for Kim Jong-un, Bashar Assad for al-Assad."""
    first, *rest = [part for word in name.words for part in word.split("-") if part] or name.words
    return name._replace(words=(first, *(part for part in rest[:-1] if part not in _ARTICLES), *rest[-1:]))


def link_family(names: Iterable[tuple[int, str, int, int]]) -> dict[int, int]:
    """The id of the entity of each name that is not its own, given (id, key, documents, abbreviated) for all."""
    members = [_Member(id_, Name.of(key), count, short, count) for id_, key, count, short in sorted(names)]
    people = [member for member in members if member.name.type == PERSON]
    others = [member for member in members if member.name.type != PERSON]
    if len(people) > 1:
        _unite_spellings([member for member in people if member.name.is_full])
        _expand_people(people)
    if len(others) > 1:
        _link_others(others)
    _correct_types(members)
    return {member.id: member.root.id for member in members if member.target}


def _unite_spellings(full: Sequence[_Member]) -> None:
    # Without its gender, a Russian name is in a case that two people may share, and is treated as a short form.
    undecided = {member.name._replace(gender="") for member in full if member.name.gender}
    for group in _groups(full, lambda name: (heard(name), _is_feminine(name))):
        if _differ_in_given_name(group):
            continue
        _unite([member for member in group if member.name not in undecided])
    for group in _groups(full, parted):
        _unite([member for member in group if member.name not in undecided])
    for group in _groups(full, lambda name: tuple(outline(word, name.language) for word in name.words)):
        if sum(len(outline(word, group[0].name.language)) for word in group[0].name.words) >= _SAFE_CONSONANTS:
            _unite_languages(group)
    by_name = {member.name: member for member in full}
    for member in full:
        # A word too many before a better-known name is a title, or a slip of the tagger's.
        known = by_name.get(member.name._replace(words=member.name.words[1:]))
        if known and known.documents >= _USUAL * member.root.total:
            member.join(known)


def _expand_people(people: Sequence[_Member]) -> None:
    longer = defaultdict(list)
    for member in people:
        for short in short_names(member.name):
            # A given name alone stands for a person only within a document.
            if short.words != member.name.words[:1] or len(member.name.words) == 1:
                longer[short].append(member)
    by_surname = defaultdict(list)
    for member in people:
        if member.name.is_full:
            by_surname[heard(member.name)[-1]].append(member)
    for member in sorted(people, key=lambda member: (-len(member.name.words), not member.name.gender)):
        candidates = longer[member.name]
        if not candidates and len(member.name.words) == 1:
            bearers = by_surname[heard(member.name)[0]]
            candidates = [other for other in bearers if _is_translation(member.name, other.name)]
        _expand(member, candidates)


def _link_others(members: Sequence[_Member]) -> None:
    nouns = [member for member in members if member.name.gender != ADJECTIVE]
    for group in _groups(nouns, _meaning):
        _unite(group)
    for group in _groups(nouns, lambda name: (name.type, heard(name))):
        if len("".join(heard(group[0].name))) >= _SAFE_LETTERS:
            _unite_languages(group)
    longer: defaultdict[Hashable, list[_Member]] = defaultdict(list)
    for member in nouns:
        meaning, country = _meaning(member.name)
        if country:
            longer[meaning].append(member)
        # Any three words have initials, so an acronym goes only to a name that documents have used it for.
        if member.abbreviated and (letters := acronym(member.name)):
            longer[_meaning(letters)[0]].append(member)
    for member in members:
        if member.name.gender == ADJECTIVE:
            if places := [other for other in nouns if _is_adjective_of(member.name, other.name)]:
                member.join(max(places, key=lambda place: place.documents))
        elif longer and not member.target and not without_country(member.name):
            _expand(member, longer.get(_meaning(member.name)[0], []))


def _correct_types(members: Sequence[_Member]) -> None:
    for group in _groups(members, lambda name: (name.language, name.words)):
        usual = max(group, key=lambda member: member.documents)
        for member in group:
            is_rare = member.root.total * _USUAL <= usual.documents
            # A surname's ending is no slip: Иванов is not the town Иваново, whichever is the commoner.
            has_ending = member.name.gender or (usual.name.type == PERSON and usual.root.name.gender)
            if member.name.type != usual.name.type and is_rare and not (member.target or has_ending):
                member.join(usual)


def _expand(short: _Member, candidates: Iterable[_Member]) -> None:
    opposite = {MALE: FEMALE, FEMALE: MALE}.get(short.name.gender)
    roots = {candidate.root for candidate in candidates if candidate.root.name.gender != opposite}
    if not roots or short.root in roots:
        return
    best = max(roots, key=lambda root: (root.total, -root.id))
    if best.total < _DOMINANT * sum(root.total for root in roots):
        return
    if short.name.is_full and short.name.gender == best.name.gender:
        # A middle name adds little, so the entity keeps the id that it had first.
        _unite([short, best])
    elif not short.target and short.total <= _TOO_COMMON * best.total:
        short.join(best)


def _unite(members: Sequence[_Member]) -> None:
    """Under the oldest id, which therefore lasts."""
    roots = sorted((member.root for member in members), key=lambda root: root.id)
    for root in roots[1:]:
        root.join(roots[0])


def _unite_languages(members: Sequence[_Member]) -> None:
    """Only where each language has one such entity: between two in one language, a rough likeness decides nothing."""
    languages = defaultdict(set)
    for member in members:
        languages[member.name.language].add(member.root)
    alone = [root for roots in languages.values() if len(roots) == 1 for root in roots]
    if alone and len({_is_feminine(root.name) for root in alone}) == 1:
        _unite(alone)


def _groups(members: Iterable[_Member], trait: Callable[[Name], Hashable]) -> list[list[_Member]]:
    groups = defaultdict(list)
    for member in members:
        groups[trait(member.name)].append(member)
    return [group for group in groups.values() if len(group) > 1]


def heard(name: Name) -> tuple[str, ...]:
    given = _FORMAL.get(name.words[0], name.words[0]) if name.is_full else name.words[0]
    return tuple([sound(word, name.language) for word in (given, *name.words[1:])])


def _is_feminine(name: Name) -> bool:
    """Whether a person's name ends like a woman's, which sounds and stems leave out."""
    if name.type != PERSON or name.language in ("ru", "ja"):
        return name.gender == FEMALE
    last = name.words[-1].translate(str.maketrans("аевино", "aevino"))
    return bool(_FEMININE.search(last))


def _differ_in_given_name(group: Sequence[_Member]) -> bool:
    """Mario and Maria sound alike only because sounds have no final vowels."""
    return len({m.name.words[0].endswith("a") for m in group if m.name.language in ("en", "de")}) > 1


def _is_translation(short: Name, full: Name) -> bool:
    is_long = len(heard(short)[0]) >= _SAFE_LETTERS
    return short.language != full.language and is_long and _is_feminine(short) == _is_feminine(full)


def _is_adjective_of(adjective: Name, place: Name) -> bool:
    if code := known_as(adjective):
        return code == known_as(place)
    return place.type == PLACE and adjective.words[0].startswith(place.words[0][:-1])


def _meaning(name: Name) -> tuple[Hashable, str]:
    """What the name says, and of which country. Spelt alike, names in two languages say the same."""
    if code := known_as(name):
        return code, ""
    bare, country = without_country(name) or (name, "")
    return known_as(bare) or (bare.type, bare.words), country
