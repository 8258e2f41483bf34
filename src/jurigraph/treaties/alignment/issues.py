"""The issues of an investment treaty."""

OTHER = "Other"
ISSUES = {
    "Title and signatures": "Frame",
    "Preamble": "Frame",
    "Fair and equitable treatment": "Treatment",
    "Expropriation": "Protection",
    OTHER: OTHER,
}
"""Each issue with its group, in the order of a summary."""
