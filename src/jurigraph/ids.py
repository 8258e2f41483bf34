"""Identifiers of decisions: CELEX numbers, ECLIs, and the free-form ids of other courts."""

import re
from functools import lru_cache

import polars as pl

# 62012CJ0131, 62005CO0326(01)
CELEX = re.compile(r"6(?:19[5-9]\d|20\d\d)[A-Z]{2}\d{4}(?:\(\d\d\))?")
# ECLI:EU:C:2014:317, ECLI:NL:HR:2019:2006
ECLI = re.compile(r"ECLI:[A-Z]{2}:[A-Z0-9]{1,7}:\d{4}:[A-Z0-9.]{1,25}")
# 31995L0046, 12012E267, 52012PC0011: another sector than case law
_OTHER_SECTOR = re.compile(r"[0-57-9CE](?:19|20)\d\d[A-Z]{1,2}[\d/].*")
# 61978CJ148, 6200CJ0055, 61195CJ0251
_ALMOST_CELEX = re.compile(r"6\d{3,5}[CTF][A-Z]{1,2}\d.*")
_NOTICE = re.compile(r"6\d{4}[CTF][NAB]\d{4}.*|.*_(?:SUM|RES|INF)")
_CELEX_IN_NAME = re.compile(rf"(?<![0-9]){CELEX.pattern}(?![0-9])(?:_(?:SUM|RES|INF))?")
_ECLI_IN_NAME = re.compile(r"(?:ECLI[-_: ])?EU[-_: ]([CTF])[-_: ](\d{4})[-_: ](\d+)")


@lru_cache(maxsize=1 << 17)
def normal_id(raw: str) -> str:
    """CELEX numbers and ECLIs in their official spelling; any other id as it is."""
    upper = re.sub(r"^CELEX[: _]*", "", raw.strip().upper())
    if CELEX.fullmatch(upper):
        return upper
    ecli = upper if upper.startswith("ECLI:") else f"ECLI:{upper}"
    return ecli if ECLI.fullmatch(ecli) else raw.strip()


def id_problem(case_id: str) -> str | None:
    """Why this cannot be a decision's id, if it cannot."""
    upper = case_id.upper()
    if _OTHER_SECTOR.fullmatch(upper) or (upper.startswith("6") and _NOTICE.fullmatch(upper)):
        return "not a decision (legislation, a notice or a summary)"
    if _ALMOST_CELEX.fullmatch(upper) and not CELEX.fullmatch(upper):
        return "malformed id"
    return None


def id_from_name(stem: str) -> str:
    """The CELEX number or ECLI in a file's name, or else the name."""
    if celex := _CELEX_IN_NAME.search(stem.upper().replace("%3A", ":")):
        return celex[0]
    if ecli := _ECLI_IN_NAME.fullmatch(stem.upper()):
        return "ECLI:EU:{}:{}:{}".format(*ecli.groups())
    return normal_id(stem)


def comparable(reference: pl.Expr) -> pl.Expr:
    """Folds the ways in which one case number is typed: `Case C‑131/12`, `c-131/12`; `26-62`, `26/62`."""
    return reference.str.to_lowercase().str.replace(r"^case\s+", "").str.replace_all(r"[\p{Pd}/\s]+", "-")
