"""References from one clause to others: `paragraph 2 of Article 5`, `Articles 3 (National Treatment) and 4`."""

import re
from typing import NamedTuple

from jurigraph.ingest.treaties.records import ORDINARY_NUMBERS, value_of
from jurigraph.treaties.judge.tokens import Tokens
from jurigraph.treaties.quantities import PERIOD, read_quantity

ARTICLE, PARAGRAPH = "article", "paragraph"
_DIVISIONS = {
    **dict.fromkeys(("article", "art"), ARTICLE),
    **dict.fromkeys(("paragraph", "para", "subparagraph", "subsection", "clause", "item", "point"), PARAGRAPH),
    **{name: name for name in ("annex", "appendix", "schedule", "chapter", "section", "part")},
}
DIVISIONS = _DIVISIONS | {f"{word}s": name for word, name in _DIVISIONS.items()} | {"annexes": "annex"}
_LABEL = re.compile(r"\d{1,4}(?:\.\d+)*|[A-Z]|[b-z]|[IVXL]{2,7}|[ivx]{2,5}")
_BRACKETED_LABEL = re.compile(r"\d{1,2}|[a-z]|[ivx]{2,5}")
_SUFFIXES = ("bis", "ter", "quater")
_JOINERS = {"and": "and", "or": "or", "to": "to", "through": "to", "-": "to", "–": "to", ",": "", "/": ""}
_LONGEST_TITLE = 16  # tokens
_LONGEST_RANGE = 200
# Words that only say that the reference stays within this treaty or this article.
_WITHIN = re.compile(r"(?:above|below|hereof|(?:of|to) (?:this|the present) (?:article|agreement|treaty))\b")
_ELSEWHERE = {"of", "thereof"}


class Target(NamedTuple):
    division: str
    number: str
    """Empty for a paragraph of the article in which the reference stands."""
    paragraphs: tuple[str, ...] = ()
    """`("2", "a")` for `2(a)`."""
    title: str = ""


class CrossReference(NamedTuple):
    targets: tuple[Target, ...]
    joiners: tuple[str, ...]
    """`and`, `or` or `to`, where there are several targets."""
    is_external: bool
    """To another instrument, as in `Article 25 of the Convention`."""

    @property
    def spelt_out(self) -> CrossReference:
        """With `4 to 6` as `4, 5 and 6`."""
        if self.joiners != ("to",) or len(self.targets) != 2:
            return self
        ends = [target.paragraphs[-1] if target.paragraphs else target.number for target in self.targets]
        if not all(map(str.isdecimal, ends)) or not 0 < int(ends[1]) - int(ends[0]) < _LONGEST_RANGE:
            return self
        first = self.targets[0]._replace(title="")
        numbers = map(str, range(int(ends[0]), int(ends[1]) + 1))
        targets = [
            first._replace(paragraphs=(*first.paragraphs[:-1], n)) if first.paragraphs else first._replace(number=n)
            for n in numbers
        ]
        return CrossReference(tuple(targets), ("and",), self.is_external)

    def reads_like(self, other: CrossReference) -> bool:
        """The same numbers, joined alike, whatever titles stand with them."""
        one, two = self.spelt_out, other.spelt_out
        return one.joiners == two.joiners and [t[:3] for t in one.targets] == [t[:3] for t in two.targets]


def read_cross_reference(tokens: Tokens, start: int) -> tuple[CrossReference, int] | None:
    """The reference that starts at this token, and the token after it."""
    words = tokens.words
    targets, joiners, end = _read_list(tokens, start)
    if not targets:
        return None
    while end + 1 < len(words):
        outer_first = targets[-1].division in (ARTICLE, PARAGRAPH) and words[end] != "of"
        more, more_joiners, after = _read_list(tokens, end + (words[end] in ("of", ",")))
        if outer_first and len(targets) == 1 and more and more[0].division == PARAGRAPH:  # Article 5, paragraph 2
            if targets[0].division == PARAGRAPH and words[end] == "," and words[after - 1][0].isdigit():
                break  # paragraph 1, paragraph 2
            targets, joiners = _within(targets[0], more), more_joiners
        elif words[end] == "of" and targets[0].division == PARAGRAPH and len(more) == 1:  # paragraph 2 of Article 5
            targets = _within(more[0], targets)
        else:
            break
        end = after
    if within := _WITHIN.match(" ".join(words[end : end + 4])):
        return CrossReference(tuple(targets), tuple(joiners), False), end + len(within[0].split())
    return CrossReference(tuple(targets), tuple(joiners), bool(_ELSEWHERE.intersection(words[end : end + 1]))), end


def plain_number(label: str) -> str:
    """One spelling for an article's number: `IV` and `Four` are `4`, and `4 bis` is `4bis`."""
    label = label.replace(" ", "").lower()
    return str(value_of(label) or label) if label not in ("c", "l") else label


def _within(outer: Target, inner: list[Target]) -> list[Target]:
    return [
        outer._replace(paragraphs=outer.paragraphs + each.paragraphs, title=outer.title or each.title) for each in inner
    ]


def _read_list(tokens: Tokens, start: int) -> tuple[list[Target], list[str], int]:
    """A word such as `Articles`, and the numbers after it."""
    words = tokens.words
    position = start + (words[start : start + 1] == ["sub"])
    division = DIVISIONS.get(words[position]) if position < len(words) else None
    if division is None:
        return [], [], start
    position += 1 + (words[position] in ("art", "para") and words[position + 1 : position + 2] == ["."])
    targets: list[Target] = []
    joiners: list[str] = []
    end, pending = start, list[str]()
    while found := _read_target(tokens, position, division, targets[-1] if targets else None):
        target, end = found
        targets.append(target)
        joiners += filter(None, pending)
        position, pending = end, []
        while position < len(words) and words[position] in _JOINERS:
            pending.append(_JOINERS[words[position]])
            position += 1
        if not pending:
            break
        if position < len(words) and DIVISIONS.get(words[position]) == division:  # Article 3 and Article 4
            position += 1
    return targets, joiners, end


def _read_target(tokens: Tokens, start: int, division: str, before: Target | None) -> tuple[Target, int] | None:
    """`4`, `4 bis`, `4(2)(a)`, `(b)` or `4 (Expropriation)`."""
    words, written = tokens.words, tokens.written
    labels, position = [], start
    if _is_label(tokens, start):
        has_suffix = words[start + 1 : start + 2] and words[start + 1] in _SUFFIXES
        position += 2 if has_suffix else 1
        labels.append("".join(words[start:position]))
    is_bracketed = not labels
    while words[position : position + 3 : 2] == ["(", ")"] and _BRACKETED_LABEL.fullmatch(words[position + 1]):
        labels.append(words[position + 1])
        position += 3
    if not labels:
        return None
    title = ""
    following = words[position : position + _LONGEST_TITLE]
    if following[:1] == ["("] and ")" in following and written[position + 1][0].isupper():
        title = " ".join(following[1 : following.index(")")])
        position += following.index(")") + 1
    if before and is_bracketed and before.paragraphs:  # the "(b)" of "2(a) and (b)"
        return before._replace(paragraphs=(*before.paragraphs[: -len(labels)], *labels)), position
    if division == PARAGRAPH:
        return Target(division, "", tuple(labels), title), position
    return Target(division, plain_number(labels[0]), tuple(labels[1:]), title), position


def _is_label(tokens: Tokens, position: int) -> bool:
    if position >= len(tokens.words):
        return False
    word = tokens.words[position]
    is_spelt_out = word in ORDINARY_NUMBERS and tokens.words[position - 1] in DIVISIONS
    if not (is_spelt_out or _LABEL.fullmatch(tokens.written[position])):
        return False
    quantity = read_quantity(tokens.words, position)
    return not (quantity and quantity[0].startswith(PERIOD))  # "under paragraph 1, 90 days after"
