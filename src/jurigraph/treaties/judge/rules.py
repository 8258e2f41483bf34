"""The changes that need no model: those that are provably harmless, and those that plainly change the law."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum
from functools import cached_property
from itertools import pairwise, takewhile

from rapidfuzz.distance import OSA

from jurigraph.treaties.judge.changes import Change, Cut, changes_between
from jurigraph.treaties.judge.cross_references import CrossReference
from jurigraph.treaties.judge.setting import Setting
from jurigraph.treaties.judge.states import State
from jurigraph.treaties.judge.units import ENUMERATION, MONTHS, STATE, STOP, Quantity, Unit
from jurigraph.treaties.quantities import PERIOD

LONGEST_CHANGE = 60
"""In units, on one side. The model reads no longer change, so none is found harmless."""


class Rule(Enum):
    """Each with the kind of legal difference, or None if the change is harmless, and the reason in plain words."""

    SPELLING = None, "spelling, spaces, capitals or quotation marks"
    EQUIVALENT = None, "another wording of the same term"
    MISPRINT = None, "a misprint"
    NUMBERING = None, "an item's number or final mark"
    SAME_NUMBER = None, "the same number, written another way"
    SAME_STATE = None, "another name for the same State"
    OTHER_PARTY = None, "the treaties have other parties"
    SAME_CLAUSE = None, "the reference points to the same clause"
    RENUMBERED = None, "taken for another treaty's numbering"
    SIGNING = None, "each treaty has its own place and date of signature"

    PERIOD = "quantity", "a period differs"
    AMOUNT = "quantity", "a number or date differs"
    CURRENCY = "quantity", "another currency is named"
    FORUM = "procedure", "another forum or set of rules is named"
    OTHER_CLAUSE = "scope", "the reference does not point to the same clauses"
    BARE_REFERENCE = "scope", "another number is referred to, and nothing shows that the clause is the same"
    OTHER_STATE = "scope", "another State or territory is named"
    ONE_STATE = "scope", "only one text names the State"
    DISPUTING_PARTY = "scope", "a party to the dispute may be the investor, and a Contracting Party is a State"
    MODAL = "modality", "one binds and the other does not"
    NEGATION = "negation", "a negation is on one side only"
    EXCHANGE = "scope", "two terms have changed places"
    COMMA = "scope", "a comma decides whether the clause after it limits or only describes"
    BRACKETS = "modality", "words in square brackets, or struck out, may not be agreed text"
    TOO_LONG = "duty", "too much differs to be found harmless"

    def __init__(self, kind: str | None, reason: str) -> None:
        self.kind, self.reason = kind, reason


_LARGE_AMOUNT = re.compile(r"%|\d{5}|000|third|quarter")  # a small one may be a footnote's mark
_NEGATIONS = {"not", "no", "neither", "nor", "never", "nothing", "none", "cannot", "non", "without", "unable"}
_EVERY_PARTY = {"each", "either", "neither", "both"}
_JOINING = {"and", "or", "nor", ",", ";", "/"}
_PREPOSITIONS = {"by", "in", "of", "on", "to", "with", "for", "from"}
_RELATIVE_PRONOUNS = {"which", "who", "whose"}
_CURRENCIES = set("$ € £ ¥ usd eur gbp jpy chf aud cad cny rmb hkd sgd nzd inr sdr".split())
_FORUMS = {"icsid", "uncitral", "icc", "icj", "pca", "lcia", "scc", "siac", "hkiac"}
_TERRITORIES = {"aruba", "hong_kong", "macao"}
# "shall be held in", "the seat shall be", "shall not apply to": what follows is a place, not a party.
_BEFORE_PLACE = re.compile(
    r"\b(?:seat|place|venue|held|sits?|meets?|located|conducted)\b(?: \S+){0,6} (?:in|at|be|is)$"
    r"|\b(?:appl(?:y|ies|ied|icable)|extend(?:s|ed)?)(?: \w+)? to(?: the territory of)?$"
)
_PLACE_REACH = 80  # characters
# Where and when a treaty was signed: "Done in duplicate at Accra on 3 March 2024".
_SIGNING = re.compile(r"(?:Done|DONE|Signed)\b.{0,160}?\b(?:1[89]|20)\d\d\b", re.S)
# With no treaties to look at, this many changes suggest that two sentences are not drafts of one.
_CHANGES_OF_ANOTHER_TREATY = 3
_SHORTEST_MISPRINT = 5  # letters


class Pair:
    """Two sentences, their changes, and for each change the rule that settles it, if one does."""

    def __init__(self, a: Cut, b: Cut, dictionary: Collection[str], setting: Setting | None = None) -> None:
        self.a, self.b, self._dictionary, self._setting = a, b, dictionary, setting
        self._all = changes_between(a, b)
        self._rewordings = sum(not change.is_matched for change in self._all)
        ruled = [(change, self._rule(change)) for change in self._all]
        # A reference that reads the same in both is a change only if it now points elsewhere.
        ruled = [(c, rule) for c, rule in ruled if rule is not Rule.SAME_CLAUSE or a.words(c.a) != b.words(c.b)]
        self.changes = [change for change, _ in ruled]
        self.rules = [rule for _, rule in ruled]

    @property
    def changed_share(self) -> float:
        """Of the units of both sentences, those that the other lacks."""
        changed = sum(len(change.a) + len(change.b) for change in self._all if not change.is_matched)
        return changed / max(1, len(self.a.units) + len(self.b.units))

    def _rule(self, change: Change) -> Rule | None:
        old, new = self.a.units[change.a.start : change.a.stop], self.b.units[change.b.start : change.b.stop]
        if change.is_matched:
            return self._matched(change, old[0], new[0])
        keys_a, keys_b = self.a.keys(change.a), self.b.keys(change.b)
        if {ENUMERATION, STOP}.issuperset(keys_a + keys_b):
            return Rule.NUMBERING
        if self._is_in_signing(change):
            return Rule.SIGNING
        if not {"[", "]"}.isdisjoint(keys_a + keys_b) and len({each["["] + each["]"] for each in self._counts}) > 1:
            return Rule.BRACKETS
        if rule := self._numbers(old, new) or self._words(change, keys_a, keys_b):
            return rule
        if change in self._exchanges:
            return Rule.EXCHANGE
        if keys_a + keys_b == [","] and self._are_drafts and self._is_before_relative_clause(change):
            return Rule.COMMA
        if keys_a and "".join(keys_a) == "".join(keys_b) and "".join(keys_a).isalpha():
            return Rule.SPELLING
        if self._is_misprint(old, new):
            return Rule.MISPRINT
        return Rule.TOO_LONG if max(len(old), len(new)) > LONGEST_CHANGE else None

    def _matched(self, change: Change, old: Unit, new: Unit) -> Rule | None:
        if isinstance(old.meaning, CrossReference) and isinstance(new.meaning, CrossReference):
            return self._reference(old.meaning, new.meaning)
        if isinstance(old.meaning, State) and isinstance(new.meaning, State):
            return self._state(change, old.meaning, new.meaning)
        if old.meaning:
            return Rule.SAME_NUMBER
        if old.key in (ENUMERATION, STOP):
            return Rule.NUMBERING
        letters = (_letters(cut.text[unit.start : unit.end]) for cut, unit in ((self.a, old), (self.b, new)))
        return Rule.SPELLING if OSA.distance(*letters) <= 1 else Rule.EQUIVALENT

    def _reference(self, old: CrossReference, new: CrossReference) -> Rule | None:
        is_external = old.is_external or new.is_external
        if self._setting and not is_external and (same := self._setting.points_to_counterpart(old, new)) is not None:
            return Rule.SAME_CLAUSE if same else Rule.OTHER_CLAUSE
        pairs = list(zip(old.targets, new.targets, strict=False))
        titles = [(set(one.title.split()), set(other.title.split())) for one, other in pairs]
        do_titles_fit = all(one <= other or other <= one for one, other in titles)
        if do_titles_fit and old.reads_like(new):
            return Rule.SAME_CLAUSE
        if not do_titles_fit or len(old.targets) != len(new.targets) or old.joiners != new.joiners:
            return None if self._rewordings >= _CHANGES_OF_ANOTHER_TREATY and not self._setting else Rule.OTHER_CLAUSE
        if all(one.title and other.title and one.paragraphs == other.paragraphs for one, other in pairs):
            return Rule.SAME_CLAUSE
        if old.is_external and new.is_external:
            return Rule.OTHER_CLAUSE
        return Rule.RENUMBERED if self._rewordings and not self._setting else Rule.BARE_REFERENCE

    def _state(self, change: Change, old: State, new: State) -> Rule:
        if old.is_same(new):
            return Rule.SAME_STATE
        if self._is_in_signing(change):
            return Rule.SIGNING
        renamings = {(one.country, other.country) for one, other in self._renamed_states}
        is_consistent = all((one == old.country) == (other == new.country) for one, other in renamings)
        if self._setting:
            is_party = self._setting.follows_from_parties(old, new)
        else:
            in_a, in_b = (
                {unit.meaning.country for unit in cut.units if isinstance(unit.meaning, State)}
                for cut in (self.a, self.b)
            )
            is_place = any(
                _BEFORE_PLACE.search(cut.text[: cut.span(run)[0]].rstrip()[-_PLACE_REACH:].lower())
                for cut, run in ((self.a, change.a), (self.b, change.b))
            )
            is_territory = _TERRITORIES & {old.country, new.country}
            is_party = old.country not in in_b and new.country not in in_a and not is_place and not is_territory
        return Rule.OTHER_PARTY if is_party and is_consistent else Rule.OTHER_STATE

    @cached_property
    def _renamed_states(self) -> list[tuple[State, State]]:
        matched = [
            (self.a.units[c.a.start].meaning, self.b.units[c.b.start].meaning) for c in self._all if c.is_matched
        ]
        return [(old, new) for old, new in matched if isinstance(old, State) and isinstance(new, State)]

    @property
    def _are_drafts(self) -> bool:
        """Whether the two are taken to be drafts of one sentence, in which no change is an accident."""
        return not self._setting.has_other_parties if self._setting else self._rewordings < _CHANGES_OF_ANOTHER_TREATY

    @cached_property
    def _exchanges(self) -> set[Change]:
        """`the investor shall pay the Party`, the other way round. Phrases and list members may swap."""
        found = set()
        for one, other in pairwise(change for change in self._all if not change.is_matched):
            first, second = self.a.keys(one.a), self.b.keys(one.b)
            if first and second and (first, second) == (self.b.keys(other.b), self.a.keys(other.a)):
                between = self.a.keys(range(one.a.stop, other.a.start))
                if _JOINING.isdisjoint([*between, *first, *second]) and _PREPOSITIONS.isdisjoint([*first, *second]):
                    found |= {one, other}
        return found

    def _is_before_relative_clause(self, change: Change) -> bool:
        return not _RELATIVE_PRONOUNS.isdisjoint(self.a.keys(range(change.a.stop, change.a.stop + 1)))

    def _is_in_signing(self, change: Change) -> bool:
        if self._are_drafts:
            return False
        ends = [(_SIGNING.match(cut.text), cut.span(run)[1]) for cut, run in ((self.a, change.a), (self.b, change.b))]
        return all(signing and end <= signing.end() for signing, end in ends)

    def _numbers(self, old: Sequence[Unit], new: Sequence[Unit]) -> Rule | None:
        values_a, values_b = _values(old), _values(new)
        if not values_a and not values_b:
            return None
        is_replaced = len(old) == len(new) == len(values_a) == len(values_b) == 1
        # A number that only moved is elsewhere in the other sentence.
        lone_a = [value for value in values_a if value not in (values_b if is_replaced else _values(self.b.units))]
        lone_b = [value for value in values_b if value not in (values_a if is_replaced else _values(self.a.units))]
        if any(value.startswith(PERIOD) for value in lone_a + lone_b):
            return Rule.PERIOD
        return Rule.AMOUNT if (lone_a and lone_b) or any(map(_LARGE_AMOUNT.search, lone_a + lone_b)) else None

    def _words(self, change: Change, old: list[str], new: list[str]) -> Rule | None:
        replaced = {*old, *new} if len(old) == len(new) == 1 else set()
        if replaced and replaced <= MONTHS:
            return Rule.AMOUNT
        if replaced in ({"party", "Party"}, {"parties", "Parties"}) and self._is_of_dispute(change):
            return Rule.DISPUTING_PARTY
        if replaced and replaced <= _CURRENCIES:
            return Rule.CURRENCY
        # One that the other sentence names elsewhere has only moved.
        if _FORUMS.intersection(old).difference(self._counts[1]) and _FORUMS.intersection(new).difference(
            self._counts[0]
        ):
            return Rule.FORUM
        if replaced == {"shall", "should"} or (replaced == {"shall", "may"} and not self._is_negated(change)):
            return Rule.MODAL
        if old + new == ["not"] and self._rewordings == 1:
            return Rule.NEGATION
        for named, general in ((old, new), (new, old)):
            if named == [STATE] and general[-1:] in (["Party"], ["Parties"]) and general[0] in _EVERY_PARTY:
                return Rule.ONE_STATE
        return None

    def _is_of_dispute(self, change: Change) -> bool:
        """A mere capital is too often a typist's."""
        is_named = " " in self.a.words(change.a) + self.b.words(change.b)
        return is_named and self.a.keys(range(change.a.stop, change.a.stop + 3)) == ["to", "the", "dispute"]

    def _is_negated(self, change: Change) -> bool:
        """`Neither Party may` and `may not` forbid just as they do with `shall`."""
        before = self.a.keys(range(change.a.start))
        clause = takewhile(lambda key: key not in (",", ";"), reversed(before))
        return not _NEGATIONS.isdisjoint([*clause, *self.a.keys(range(change.a.stop, change.a.stop + 1))])

    @cached_property
    def _counts(self) -> list[Counter[str]]:
        return [Counter(unit.key for unit in cut.units) for cut in (self.a, self.b)]

    def _is_misprint(self, old: Sequence[Unit], new: Sequence[Unit]) -> bool:
        """One wrong letter that makes no other word."""
        if not (old and new and all(unit.key.isalpha() for unit in (*old, *new))):
            return False
        one, other = ("".join(unit.key for unit in side) for side in (old, new))
        if len(old) + len(new) > 2 or min(len(one), len(other)) < _SHORTEST_MISPRINT or OSA.distance(one, other) > 1:
            return False
        # Rare words differ in law by their first or last letters: "atypical", "licenser" and "licensee".
        is_inside = one[:2] == other[:2] and one[-1] == other[-1]
        is_name = any(
            unit.start and cut.text[unit.start].isupper() for cut, unit in ((self.a, old[0]), (self.b, new[0]))
        )
        return is_inside and not is_name and (one in self._dictionary) != (other in self._dictionary)


def _values(units: Sequence[Unit]) -> list[str]:
    return [unit.meaning.value for unit in units if isinstance(unit.meaning, Quantity)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
