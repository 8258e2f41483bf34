"""The States between which a treaty is made, as its own words name them."""

from jurigraph.ingest.treaties.headings import SIGNATURE
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.treaties.judge.states import State
from jurigraph.treaties.judge.units import units_of

_FEWEST_PARTIES = 2
_OPENING_SENTENCES = 3  # of the preamble; its recitals may name other States


def parties_of(treaty: Treaty) -> frozenset[str]:
    """From the title; failing that, from the opening of the preamble, and then from the signatures."""
    title, preamble, closing = (
        [sentence.text for article in treaty.articles if article.part == part for sentence in article.sentences]
        for part in ("title", "preamble", "closing")
    )
    parties: set[str] = set()
    for texts in ([treaty.name, *title], preamble[:_OPENING_SENTENCES], filter(SIGNATURE.match, closing)):
        if len(parties) < _FEWEST_PARTIES:
            units = (unit for text in texts for unit in units_of(text))
            parties |= {unit.meaning.country for unit in units if isinstance(unit.meaning, State)}
    return frozenset(parties)
