"""The issues of an investment treaty, and the jobs that its clauses do under each.

A job is what makes two clauses counterparts. One marked `*` is a family of rules, such as the reservations in an annex:
two clauses of a family are counterparts only if their words agree as well.
"""

OTHER = "Other"
FRAME, INVESTOR_STATE, STATE_STATE = "Title and preamble", "Investor-State disputes", "State-State disputes"
_JOBS_BY_ISSUE = {
    FRAME: {
        "Title and signatures": "title, in witness, place and date, authentic texts, signature*, exchange of letters*",
        "Preamble": """
            the parties, recital on cooperation, recital on favourable conditions, recital on stimulus,
            recital on fairness and stability, recital on public values*, other recital*, agreed as follows
        """,
    },
    "Definitions and scope": {
        "Definition of investment": """
            investment, property, shares and debt, claims to money, intellectual property, concessions, other asset*,
            excluded asset*, change of form, indirect investment, returns, returns protected
        """,
        "Definition of investor": "investor, natural person, company, controlled company, excluded investor*",
        "Territory": "territory, territorial extension",
        "Other definitions": "definitions follow, other term*, term of arbitration*",
        "Scope in time": "existing investments, earlier disputes",
        "Scope of application": """
            scope*, lawful or approved investments, excluded matter*, subdivisions and State enterprises*
        """,
    },
    "Admission": {
        "Promotion and admission": "promotion, admission, treatment on establishment, permits, cooperation*",
        "Entry of personnel and management": "entry of personnel, senior management",
        "Performance requirements": "performance requirement*, permitted requirement*",
        "Transparency": "publication*, information and confidentiality*",
    },
    "Treatment": {
        "Fair and equitable treatment": "fair and equitable treatment, content of the standard*",
        "Full protection and security": "full protection",
        "Unreasonable or discriminatory measures": "non-impairment",
        "National treatment": "national treatment",
        "Most-favoured-nation treatment": "most-favoured-nation treatment",
        "Scope of and exceptions to non-discrimination": """
            meaning of treatment*, exceptions follow, customs unions, tax advantages,
            no dispute settlement by most-favoured-nation, other exception*
        """,
        "Reservations and non-conforming measures": "reservation*",
        "Umbrella clause": "observance of obligations",
        "More favourable rules and other agreements": "more favourable rules, special commitments, other treaties*",
        "Access to courts": "access to courts*",
    },
    "Protection": {
        "Expropriation": "expropriation, indirect expropriation*, review, shareholders, other rule on expropriation*",
        "Compensation for expropriation": "valuation, payment, interest",
        "War and civil strife": "war losses, requisition and destruction, payment for war losses",
        "Transfers": """
            free transfer, transfer of capital, transfer of returns, transfer of loan payments, transfer of proceeds,
            transfer of earnings, transfer of compensation, transfer of fees, currency, exchange rate,
            time for transfer, equal treatment of transfers, other rule on transfers*
        """,
        "Limits on transfers": "transfers subject to laws*, balance of payments",
        "Subrogation": "subrogation, extent of subrogation, other rule on subrogation*, guarantees",
    },
    "Exceptions and public policy": {
        "Denial of benefits": "denial of benefits",
        "Security exception": "security",
        "General exceptions": "general exception*",
        "Financial services and prudential measures": "prudential measures*",
        "Taxation": "taxation*",
        "Environment, labour and right to regulate": "standards not lowered*, right to regulate",
        "Host State's law and investors' duties": "host State's law, responsible conduct*",
    },
    INVESTOR_STATE: {
        "Investor-State: scope of claims": "investment dispute, excluded claim*",
        "Investor-State: consultation and notice": "amicable settlement, notice of claim",
        "Investor-State: consent and forums": """
            submission of claim, local courts, ICSID, Additional Facility, UNCITRAL, other forum*, consent,
            form of consent, local company as claimant
        """,
        "Investor-State: conditions and time limits": """
            choice of forum and waiver, local remedies, limitation period, other condition*
        """,
        "Investor-State: tribunal": "members, chair, default appointments, substitute authority, qualifications*",
        "Investor-State: procedure": """
            seat, rules of procedure, majority, preliminary objections*, interim measures, consolidation*,
            third parties*, open proceedings*, insurance no defence, diplomatic protection, other procedure*
        """,
        "Investor-State: applicable law": "applicable law, joint interpretation",
        "Investor-State: awards and costs": """
            award binding, enforcement, other rule on enforcement*, remedies*, own costs, shared costs,
            discretion on costs
        """,
    },
    STATE_STATE: {
        "State-State: negotiation and arbitration": "negotiation between States, arbitration between States",
        "State-State: tribunal": "",
        "State-State: procedure, decision and costs": "",
    },
    "Final clauses": {
        "Consultations and joint bodies": "consultations, joint committee*",
        "Entry into force": "entry into force",
        "Duration and termination": "duration, termination",
        "Survival after termination": "survival",
        "Amendments and annexes": "amendment, annexes integral",
    },
    OTHER: {
        OTHER: "diplomatic relations, carriage, protection of intellectual property*, heading*, other*",
    },
}
ISSUES = {issue: group for group, issues in _JOBS_BY_ISSUE.items() for issue in issues}
"""Each issue with its group, in the order of a summary."""

_MARKED_JOBS = {
    job.strip(): issue
    for issues in _JOBS_BY_ISSUE.values()
    for issue, jobs in issues.items()
    for job in jobs.split(",")
    if job
}
JOBS = {job.rstrip("*"): issue for job, issue in _MARKED_JOBS.items()}
"""Each job with its issue. A tribunal's jobs are listed once, under the investor's arbitration."""
FAMILIES = {job.rstrip("*") for job in _MARKED_JOBS if job.endswith("*")}

# Both kinds of arbitration set up their tribunal in the same words, so only what opens the procedure tells them apart.
OPENS_INVESTOR_STATE = (
    "investment dispute", "amicable settlement", "notice of claim", "submission of claim", "local courts", "ICSID",
    "Additional Facility", "UNCITRAL", "consent", "limitation period", "insurance no defence", "consolidation",
)  # fmt: skip
OPENS_STATE_STATE = ("negotiation between States", "arbitration between States")
ISSUE_BETWEEN_STATES = {
    "Investor-State: tribunal": "State-State: tribunal",
    "Investor-State: procedure": "State-State: procedure, decision and costs",
    "Investor-State: applicable law": "State-State: procedure, decision and costs",
    "Investor-State: awards and costs": "State-State: procedure, decision and costs",
}
"""What an issue of the investor's arbitration is in an arbitration between the States."""
