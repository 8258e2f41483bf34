"""Plain words that show where a sentence may touch an issue in passing, or that it has no issue of its own."""

import re

from jurigraph.treaties.alignment.issues import INVESTOR_STATE, ISSUES, STATE_STATE

# A cue only sends the reader to an article, so one too many does less harm than one too few.
_CUES = {
    "Definition of investment": r"\binvestments?\W+(?:shall )?(?:mean|compris|includ)|kind of asset",
    "Definition of investor": r"(?:natural|physical|legal|juridical) persons?|nationality",
    "Territory": r"territory\W+(?:shall )?(?:mean|compris|includ)|territorial|maritime|appl\w+ to the territory",
    "Other definitions": r"[\"”’'»] (?:shall )?(?:means?|refers?|denotes?)\b",
    "Scope in time": r"(?:before|prior to|after)\b.{0,40}(?:into force|into effect)|existing investments|already made",
    "Scope of application": (
        r"(?:agreement|treaty|chapter) (?:shall|does|will)?(?: not| also| only)? ?appl"
        r"|(?:made|invested|admitted|approved)\b.{0,80}(?:accordance|conformity) with.{0,30}(?:law|legislation)"
        r"|state enterprise|subdivision"
    ),
    "Promotion and admission": r"promot|encourag|\badmi(?:t|ssion)|establishment, acquisition",
    "Entry of personnel and management": r"personnel|sojourn|\bvisas?\b|work permit|managerial|senior management",
    "Performance requirements": r"performance requirement|(?:local|domestic) content|raw (?:or \w+ )?materials",
    "Transparency": r"publish|publicly|make public|transparen|(?:exchange|provide) (?:of )?information",
    "Fair and equitable treatment": r"equitabl|\bfair(?:ly)? (?:and|treat)|minimum standard|denial of justice",
    "Full protection and security": r"(?:full|constant|adequate|complete|legal).{0,20}(?:protect|security)",
    "Unreasonable or discriminatory measures": r"arbitrary|unreasonabl|unjustifi|discriminatory measure|\bimpair",
    "National treatment": r"national treatment|\bown (?:nationals|investors|companies|citizens)|domestic investors",
    "Most-favoured-nation treatment": r"most.favou?red|third (?:state|countr|part)|non-party",
    "Scope of and exceptions to non-discrimination": r"customs union|free.trade|common market|double taxation",
    "Reservations and non-conforming measures": r"non-conforming|reserves the right|reservation|maintain exceptions",
    "Umbrella clause": r"(?:observ|respect|honou?r)\w* (?:\w+ ){0,3}(?:obligation|commitment|undertaking)",
    "More favourable rules and other agreements": r"more favou?rable (?:than|treatment|provision|rule)|derogate",
    "Access to courts": r"access to.{0,30}(?:court|justice)|effective means|judicial (?:review|authority)",
    "Expropriation": r"expropriat|nationali[sz]|dispossess|depriv",
    "Compensation for expropriation": r"(?:expropriat|nationali[sz]|depriv).*compensat|(?:real|market|genuine) value",
    "War and civil strife": r"\bwar\b|armed conflict|\briots?\b|insurrection|civil (?:strife|disturbance)",
    "Transfers": r"transfer|repatriat|remit",
    "Limits on transfers": (
        r"balance.of.payments|exchange (?:control|regulation|restriction)"
        r"|transfer.*(?:subject to|\blaws\b|legislation|fiscal|tax obligation)|(?:subject to|\blaws\b).*transfer"
    ),
    "Subrogation": r"subrogat|(?:payment|pays).{0,80}(?:guarantee|indemnity|insurance)",
    "Denial of benefits": r"\bden(?:y|ial|ied)\b.{0,60}benefits|(?:substanti\w+|real) (?:business|economic) activit",
    "Security exception": r"(?:essential|national|public) security|security interest|peace (?:and|or) security",
    "General exceptions": r"public (?:order|health|moral)|plant life|\bdiseases?\b|exhaustible",
    "Financial services and prudential measures": r"prudential|financial (?:service|institution|system)|monetary polic",
    "Taxation": r"\btax|fiscal",
    "Environment, labour and right to regulate": r"environment|\blabou?r\b|to regulate|public (?:health|welfare)",
    "Host State's law and investors' duties": (
        r"(?:governed by|comply with|abide by|subject to)\b.{0,30}(?:laws|legislation)|social responsib|corrupt"
    ),
    "Consultations and joint bodies": r"consult|joint (?:commi|council)|mixed commi",
    "Entry into force": r"(?:enter|come)s? into (?:force|effect)|ratif",
    "Duration and termination": r"(?:remain|continue)s? (?:in force|in effect|valid|effective)|terminat|denounc",
    "Survival after termination": r"(?:terminat|expir|denunc).*investments|investments.*(?:terminat|expir|denunc)",
    "Amendments and annexes": r"amend|integral part",
}
_PATTERNS = {issue: re.compile(cue, re.I) for issue, cue in _CUES.items()}
_LEAD_IN_WORDS = """
    a agreement and application apply are article as assigned below chapter context convention defined definition
    definitions follow following follows for have hereinafter in indicated indicates mean meaning meanings of otherwise
    present purpose purposes requires shall specified stated term terms text the therein this treaty unless used within
    words
"""
_OF_LEAD_IN = frozenset(_LEAD_IN_WORDS.split())
_OPENS_LEAD_IN = frozenset(("for", "in", "within", "following"))


def may_touch(issue: str, text: str, own_issues: list[str]) -> bool:
    """Whether a sentence that was filed under `own_issues` is worth reading for another."""
    # A short treaty settles the scope, the waiting time and the forum of a dispute in one sentence.
    if ISSUES[issue] in (INVESTOR_STATE, STATE_STATE) and ISSUES[issue] in map(ISSUES.get, own_issues):
        return True
    return issue in _PATTERNS and bool(_PATTERNS[issue].search(text))


def is_bare_lead_in(text: str) -> bool:
    """Whether it says no more than "For the purposes of this Agreement:"."""
    words = set(re.findall(r"[^\W\d]+", text.lower()))
    return words <= _OF_LEAD_IN and not words.isdisjoint(_OPENS_LEAD_IN)
