"""The sentences of a treaty that state no rule: its title, who signed it, where and when."""

import re

from jurigraph.ingest.treaties.headings import SIGNATURE
from jurigraph.ingest.treaties.records import REPEATING_PARTS
from jurigraph.ingest.treaties.sentences import ENUMERATOR

# "May" with a capital is the month.
_RULE = re.compile(
    r"\b(?:shall|(?-i:may)|will|must|means?|reserves?|agreed|understood|authentic|prevails?|authoritative)\b", re.I
)
_SIGNING = re.compile(r"I(?i:n witness|n faith)\b|D(?i:one at|one in|one on)\b|P(?i:reamble)\W*$")
_NAMING_THE_PARTIES = re.compile(
    r"\(?here(?:in)? ?(?:after|under|below)\b.{0,90}$|\b(?:of|the|and|on|one|other|hand|part)\b", re.I
)
_EMPTY = re.compile(
    r"(?:(?:Have )?agreed? (?:as follows|(?:up)?on the following)|(?:Ad|To|Re|With respect to) Article \w+"
    r"|(?:Section|Chapter|Part) \w{1,4}|\d{0,2})\W*",
    re.I,
)
_COMMON_WORD = re.compile(r"\b[a-z]{3,}")


def states_a_rule(part: str, text: str) -> bool:
    """When in doubt it does: an annex with no heading is read as part of the closing, and must still be compared."""
    if part in REPEATING_PARTS or _EMPTY.fullmatch(text) or ENUMERATOR.fullmatch(text):
        return False
    if _RULE.search(text):
        return True
    if _SIGNING.match(text) or SIGNATURE.match(text):
        return False
    common_words = len(_COMMON_WORD.findall(_NAMING_THE_PARTIES.sub("", text)))
    if part == "title":
        return common_words > 6 and text[-1] in ",;:" and not text.lower().startswith(("agreement", "treaty"))
    if part == "closing":
        return common_words > 4 or (common_words > 0 and (text[0].islower() or text[-1] == ";"))
    if part == "preamble":
        return common_words > 0 or (len(text) > 80 and not re.search("republic|government|kingdom", text[:60], re.I))
    return True
