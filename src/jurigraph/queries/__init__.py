"""The named queries: one .cypher file each, whose leading comments describe it and declare its parameters."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jurigraph.errors import JurigraphError, suggestion
from jurigraph.ingest.files import decode, reading

# // $top (int = 20): the length of the lists        // $case (case!): a required one
_PARAMETER = re.compile(r"// \$(\w+) \(([\w|]+)(!?)(?: = (.+?))?\): (.+)")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_CHOICE_ALIASES = {"outgoing": "out", "both": "either"}
Lookups = Mapping[str, Callable[[Any], Any]]


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    required: bool
    default: str | None
    help: str

    def convert(self, value: object, lookups: Lookups) -> object:
        """Names are looked up, so that a misspelling is an error and not an empty table."""
        text = str(value).strip().lower()
        if self.kind in lookups:
            return lookups[self.kind](value)
        if self.kind == "int" and text.isdecimal() and len(text) < 10:
            return int(text)
        if self.kind == "bool" and text in _BOOLEANS:
            return _BOOLEANS[text]
        if "|" in self.kind and (choice := _CHOICE_ALIASES.get(text, text)) in self.kind.split("|"):
            return choice
        expected = {"int": "a whole number", "bool": "true or false"}.get(self.kind, self.kind.replace("|", " or "))
        raise JurigraphError(f"{self.name} is {value!r}. Make it {expected}.")


@dataclass(frozen=True)
class Query:
    name: str
    cypher: str
    description: str = ""
    parameters: tuple[Parameter, ...] = ()

    @classmethod
    def parse(cls, name: str, cypher: str) -> Query:
        header = re.findall(r"^//.*", cypher, re.M)
        declared = [match for line in header if (match := _PARAMETER.match(line))]
        parameters = tuple(Parameter(m[1], m[2], bool(m[3]), m[4], m[5]) for m in declared)
        return cls(name, cypher, header[0].removeprefix("//").strip() if header else "", parameters)

    @property
    def columns(self) -> list[str]:
        """The names in the last RETURN, for a result without rows."""
        returned = re.split(r"\b(?:ORDER BY|SKIP|LIMIT)\b", re.split(r"\bRETURN\b", self.cypher, flags=re.I)[-1])[0]
        while (flat := re.sub(r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}", "", returned)) != returned:
            returned = flat
        return list(dict.fromkeys(item.split()[-1].strip("`;") for item in returned.split(",") if item.strip()))

    def bind(self, given: Mapping[str, object], lookups: Lookups) -> dict[str, object]:
        declared = {parameter.name: parameter for parameter in self.parameters}
        if not declared:
            return dict(given)
        if unknown := sorted(given.keys() - declared.keys()):
            raise JurigraphError(f"{self.name} has no parameter {unknown[0]!r}. {suggestion(unknown[0], declared)}")
        values: dict[str, object] = {}
        for name, parameter in declared.items():
            value = parameter.default if given.get(name) is None else given[name]
            if value is None and parameter.required:
                raise JurigraphError(f"{self.name} needs {parameter.help}: pass -p {name}=...")
            values[name] = None if value is None else parameter.convert(value, lookups)
        return values

    def for_browser(self, values: Mapping[str, object]) -> str:
        """The query with its parameters in front, as Neo4j Browser and cypher-shell take it."""
        entries = ", ".join(f"`{name}`: {json.dumps(value)}" for name, value in values.items())
        return f":param {{{entries}}};\n{self.cypher}" if values else self.cypher


@cache
def named_queries() -> dict[str, Query]:
    files = sorted(Path(__file__).parent.glob("*.cypher"))
    return {file.stem: Query.parse(file.stem, file.read_text(encoding="utf-8")) for file in files}


def find_query(query: str | Path) -> Query:
    """A named query, a .cypher file, or Cypher itself."""
    text = str(query).strip()
    if text in named_queries():
        return named_queries()[text]
    if isinstance(query, Path) or re.fullmatch(r"[^\n]+\.(?:cypher|cql|cyp|txt)", text, re.I):
        with reading(Path(text)):
            return Query.parse(Path(text).stem, decode(Path(text).read_bytes()))
    if re.fullmatch(r"[\w-]*", text):
        raise JurigraphError(f"No query is named {text!r}. {suggestion(text, named_queries())}")
    return Query.parse("The query", text)


def as_list(value: object) -> list[str]:
    """Several values: any iterable, or text with commas between them."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [item.strip() for item in str(value).split(",") if item.strip()]
