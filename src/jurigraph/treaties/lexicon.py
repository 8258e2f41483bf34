"""Treaty language: which wordings say the same, and which words carry binding force, negation or an exception.

In a pattern, `a|b` is either word and a final `?` makes a word optional. Patterns are set apart by commas.
"""

from collections.abc import Iterator
from itertools import product

from jurigraph.treaties.countries import COUNTRY_NAMES

PARTY, REFERENCE = "<party>", "<reference>"
SHALL, MAY, ENDEAVOUR, NOT = "<shall>", "<may>", "<endeavour>", "<not>"
EXCEPT, SUBJECT_TO, ONLY, OPEN_LIST, DOMESTIC_LAW = "<except>", "<subject-to>", "<only>", "<open>", "<domestic-law>"
SHOULD, OTHERWISE = "<should>", "otherwise"
FORUMS = {"icsid", "uncitral", "icc", "icj", "pca", "stockholm", "lcia"}
EXCEPTIONS = {EXCEPT, SUBJECT_TO, ONLY}

_LAW = "law|laws|legislation|legislations|regulations"
_OWN = "state|national|domestic|internal|respective|applicable|own|relevant|prevailing|existing?"
_CONCEPTS = {
    "": """
        a, an, the, of, to, in, on, at, by, for, with, as, from, into, upon, be, is, are, been, being, was, were,
        has, have,
        had, having, do, does, it, its, their, they, them, this, that, these, those, such, said, which, who, whom,
        whose,
        thereof, thereto, therein, thereby, hereby, hereof, herein, hereto, hereinafter, s, there, also, nor, then,
        present, respective, respectively, concerned, aforesaid, above, below, preceding, foregoing, furthermore,
        moreover, likewise, in addition, in question, whether or not, as the case may be, hereinafter referred to as,
        hereinafter called, referred to, mentioned, provisions, provision, term, expression,
        for the purpose|purposes of,
        in order to, with regard|respect|regards to, in respect|relation of|to, as regards, regarding, concerning, duly,
        18 march 1965, 18 th of? march 1965, march 18 th? 1965, 18 of march 1965,
        so, each, either, any, all, every, one, latter, former
    """,
    PARTY: """
        two? high|contracting|contacting? party|parties, contracting|contacting state|states, state|states party|parties
    """,
    "agreement": "agreement, treaty, agreements, treaties",
    OTHERWISE: "otherwise",
    "over": "in excess of",
    "and": "and, as well as, together with",
    "or": "or, and or",
    SHALL: """
        shall, will, must, undertakes|undertake|agrees|commits to, shall be? obliged|required|bound to,
        is|are obliged|required|obligated to
    """,
    MAY: """
        may, can, could, might, is|are entitled|free|permitted|allowed to,
        shall|will be entitled|free|permitted|allowed to,
        shall|will? have|has the right|option|discretion to, reserves|reserve the right to
    """,
    f"{SHALL} {NOT}": "may not, cannot, can not, shall|will refrain from",
    ENDEAVOUR: """
        endeavour, endeavor, endeavours, endeavors, strive, strives, seek|seeks|try|aim|aims|attempt to,
        best|reasonable|every effort|efforts|endeavours|endeavors, as|so far as possible|practicable,
        insofar as possible,
        to the extent possible|practicable, if|where|whenever|wherever|when possible|practicable|feasible,
        sympathetic|favourable|favorable consideration, sympathetically, where|as appropriate
    """,
    SHOULD: "should",
    "fail": "fails|fail|failed|failure to",
    NOT: "not, no, neither, never, nothing, none, in no case|event|way, under no circumstances",
    f"{NOT} can": "unable",
    EXCEPT: """
        except, unless, save, excluding, excepting, other than, with the exception|exclusion of, apart from,
        but? not including
    """,
    SUBJECT_TO: """
        provided|providing however? that, on|under the? condition that, so|as long as, to the extent that,
        insofar as, in so far as,
        conditional on|upon
    """,
    ONLY: "only, solely, exclusively",
    OPEN_LIST: """
        but|though|although? not exclusively|only, but|though|although? is|are? not limited|restricted to?,
        in particular, particularly, more particularly, inter alia, among|amongst others, among other things, such as,
        without limitation, for example|instance, especially, notably
    """,
    DOMESTIC_LAW: f"""
        subject|according|pursuant to its|their {_OWN} {_LAW},
        in accordance|conformity|compliance with its|their {_OWN} {_LAW},
        within the framework of its|their {_OWN} {_LAW}, under its|their {_OWN} {_LAW},
        subject to the {_OWN} {_LAW}
    """,
    "under": "under, in accordance|conformity|compliance with, according|pursuant to, by virtue of, consistent with",
    "law": f"{_LAW}|regulation|legislative, {_LAW}|rules and regulations",
    "domestic": "domestic, internal",
    "investor": "investor, investors, nationals|national or|and or? companies|company, nationals",
    "national": "national",
    "nationality": "nationality, citizenship",
    "nationalise": "nationalised, nationalized, nationalisation, nationalization, nationalise, nationalize",
    "investment": "investment, investments, capital investment|investments",
    "return": "return, returns, income, incomes, revenue, revenues, earnings",
    "company": "company, companies, corporation, corporations, enterprise, enterprises, firm, firms",
    "legal-person": "legal|juridical|juristic person|persons|entity|entities",
    "natural-person": "natural|physical person|persons, individual, individuals",
    "third-state": "third state|states|country|countries, non party|parties, non contracting party|parties",
    "state": "state, states, country, countries",
    "promote": "promote, promotes, encourage, encourages, promotion, encouragement, foster, stimulate",
    "admit": "admit, admits, accept, accepts, admitted, accepted",
    "accord": "accord, accords, accorded, grant, grants, granted, afford, afforded, give, given, gives",
    "ensure": "ensure, ensures, guarantee, guarantees, assure, ensured, guaranteed",
    "permit": "permit, permits, allow, allows, permitted, allowed",
    "fair": "fair, just",
    "within": "within, no|not later than, within a|the period|term of",
    f"{NOT} less": "at least equal|as",
    "before": "before, prior to",
    "after": "after, subsequent to",
    "if": "if, where, when, in case|cases of|that|where?, in the event of|that?, whenever",
    "dispute": "dispute, disputes, difference, differences, controversy, controversies, disagreement",
    "settle": "settle, settled, settlement, resolve, resolved, resolution",
    "submit": "submit, submitted, submits, submission, refer",
    "tribunal": "tribunal, tribunals, arbitral|arbitration tribunal|court|panel|board, court of arbitration",
    "arbitrator": "arbitrator, arbitrators, member, members",
    "chair": "chairman, chairperson, chair, umpire",
    "appoint": "appoint, appointed, appoints, appointment, appointments, designate, designated, nominate, nominated",
    "decision": "decision, decisions, award, awards, ruling",
    "cost": "cost, costs, expenses, expense",
    "amicable": "amicable, amicably, friendly",
    "notify": "notify, notified, notifies, notification, notifications, notice, inform, informed, informs",
    "writing": "writing, written",
    "terminate": "terminate, terminated, terminates, termination, denounce, denounced, denounces, denunciation",
    "expire": "expire, expires, expiry, expiration",
    "remain": "remain, remains, continue, continues",
    "enter-force": "enter|enters|entered|entry|entering|come|comes|came|coming into|in force|effect, take|takes effect",
    "amend": "amend, amended, amendment, amendments, modify, modified, modification, modifications",
    "mean": "mean, means, denotes, denote, designates, refers to",
    "include": "include, includes, including, included, comprise, comprises, comprising, cover, covers",
    "share": "share, shares, stock, stocks",
    "immovable": "immovable, immoveable, real estate",
    "movable": "movable, moveable",
    "trademark": "trademark, trademarks, trade mark|marks",
    "goodwill": "goodwill, good will",
    "know-how": "know how, knowhow",
    "without-delay": "without any? delay, promptly, expeditiously",
    "without-undue-delay": "without any? undue|unreasonable|unjustified|unnecessary delay",
    "without-prejudice": "without prejudice to",
    "non-discriminatory": "non discriminatory|discrimination, nondiscriminatory, without any? discrimination",
    "like-circumstances": "in|under like|similar|comparable circumstances|situations|situation|conditions",
    "most-favoured-nation": "most favoured|favored nation, mfn",
    "public-purpose": "public purpose|purposes|interest|interests|benefit|utility|use",
    "icsid": """
        icsid, international centre|center for|of the? settlement of investment|investments disputes|dispute,
        convention on|for the settlement of investment|investments disputes|dispute
            between states and nationals of other states
    """,
    "washington": "washington, washington d c, washington dc",
    "uncitral": "uncitral, united nations commission on|for international trade law",
    "icc": "icc, international chamber of commerce",
    "icj": "icj, international court of justice",
    "pca": "pca, permanent court of arbitration",
    "lcia": "lcia, london court of international arbitration",
    "imf": "imf, international monetary fund",
    "wto": "wto, world trade organization|organisation",
    "vice-president": "vice president",
    "secretary-general": "secretary general",
}
# Opposites that stand in the same place, where word vectors would take them for synonyms.
OPPOSITES = [
    ("include", "exclud"),
    ("before", "after"),
    ("more", "less"),
    ("over", "beneath"),
    ("import", "export"),
    ("permit", "prohibit"),
    ("earlier", "later"),
    ("maximum", "minimum"),
    ("least", "most"),
]


def phrases() -> dict[tuple[str, ...], tuple[str, ...]]:
    """Each wording, with the concepts that it stands for."""
    table: dict[tuple[str, ...], tuple[str, ...]] = {tuple(name.split()): (PARTY,) for name in COUNTRY_NAMES}
    for concept, patterns in _CONCEPTS.items():
        table |= dict.fromkeys(expand(patterns), tuple(concept.split()))
    return table


def expand(patterns: str) -> Iterator[tuple[str, ...]]:
    """Every row of words that these patterns stand for."""
    for pattern in patterns.split(","):
        slots = [[*word.rstrip("?").split("|"), *[""] * word.endswith("?")] for word in pattern.split()]
        yield from (tuple(filter(None, words)) for words in product(*slots))
