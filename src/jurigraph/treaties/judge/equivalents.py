"""Wordings that say the same wherever they stand. Anything that depends on its context is left to the model."""

from jurigraph.treaties.lexicon import expand

# The notation is that of the lexicon: `a|b` is either word, and a final `?` makes a word optional.
_EQUIVALENTS = {
    "Party": "high? contracting party, contracting state",
    "Parties": "high? contracting parties, contracting states",
    "this agreement": "this agreement|treaty, the|this present agreement|treaty",
    "shall": "must",
    "third state": "third state|country",
    "third states": "third states|countries",
    "in accordance with": "in accordance|conformity with",
    "with respect to": "with respect|regard|regards to, in respect of|to, as regards, in regard to",
    "before": "prior to",
    "after": "subsequent to",
    "on": "upon",
    "for the purposes of": "for the? purpose|purposes of",
    "in case of": "in the? case of, in the event of",
    "chairman": "chairperson, chair",
    "icsid": "international centre|center for the? settlement of investment disputes",
    "uncitral": "united nations commission on international trade law",
    "icc": "international chamber of commerce",
    "icj": "international court of justice",
    "imf": "international monetary fund",
    "wto": "world trade organization|organisation",
}
EQUIVALENTS = {words: meaning for meaning, patterns in _EQUIVALENTS.items() for words in expand(patterns)}
DEFINED_BY_CAPITAL = {"party", "parties", "agreement", "agreements"}
"""A `Party` is a State that signed; a `party` may be the investor."""
