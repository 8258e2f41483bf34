"""The verdict that follows from the evidence. A pair is stylistic only when each of its edits is found harmless."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jurigraph import options
from jurigraph.treaties.judge.changes import Change
from jurigraph.treaties.judge.rules import Pair, Rule
from jurigraph.treaties.judge.verdicts import IRRELEVANT, KINDS, RELEVANT, STYLISTIC, Edit, Verdict, in_order, kinds_of
from jurigraph.treaties.judge.weighing import (
    Weighing,
    chance,
    edit_features,
    law_features,
    unrelated_features,
    variant_features,
)
from jurigraph.treaties.network import Array, softmax

HARMLESS_IN_DRAFTS, HARMLESS_BETWEEN_TREATIES = 0.2, 0.45
"""The chance of a change of law under which an edit is folded. A miss costs most where a party made the edit."""
SURE_ABOVE = 0.7
"""The chance of a change of law from which its kind may be given as the reason."""
UNRELATED_ABOVE = 0.6
"""Over one half, because a pair that is called irrelevant is not shown as a difference."""
UNSURE = "not found harmless"
"""The reason of an edit whose kind is only a guess."""
# When screening, the edit model reads the pairs that the pair model finds this likely to be stylistic, if they have
# few edits. With those that the rules settle, that is a quarter of EDIT's pairs, and most of a build's time.
_WORTH_READING_ABOVE, _MOST_EDITS_READ = 0.9, 2
_LONGEST_BESIDE_A_FLAG = 15  # units
_MOST_EDITS_EXPLAINED = 5  # more are the fragments of a sentence that was written anew, and their kinds mean little
_RULED_KIND = "negation"  # the models mistake other changes for the opposite rule, so only a rule names it
_MODEL_KINDS = [index for index, kind in enumerate(KINDS) if kind != _RULED_KIND]
_DIGITS = 3


class Evidence(NamedTuple):
    pair: Pair
    chances: list[float]
    """Of each label, by the pair model."""
    kind_scores: list[float]
    are_counterparts: bool = False
    are_drafts: bool = False
    """These two say what is known; false leaves it open."""
    is_final: bool = False
    """Whether the chances are a user's own classifier's, and are taken as they are."""
    is_sentence: bool = True
    """The models learned from no headings, so only a rule can find a heading's edit harmless."""


def verdict_on(evidence: Evidence, scores: Array, weighing: Weighing) -> Verdict:
    """`scores` are the edit model's, with a row for each change."""
    pair = evidence.pair
    log_odds = read_log_odds(pair, scores)
    rules = [None if index in log_odds else rule or Rule.TOO_LONG for index, rule in enumerate(pair.rules)]
    risks = {index: chance(weighing.edit, edit_features(value)) for index, value in log_odds.items()}
    is_ruled = any(rule and rule.kind for rule in rules)
    is_folded, worst = False, list[int]()
    # Beside a change that a rule flags, the whole pair tells nothing about the other edits.
    if log_odds and not is_ruled:
        variance = 0 if evidence.are_drafts else chance(weighing.variants, variant_features(pair))
        whole = _risk_of_pair(evidence, list(log_odds.values()), variance, weighing)
        is_folded = whole < _mixed(HARMLESS_IN_DRAFTS, HARMLESS_BETWEEN_TREATIES, variance)
        worst = [index for index, value in log_odds.items() if value == max(log_odds.values())]
        risks = {index: whole if index in worst else min(risk, whole) for index, risk in risks.items()}
    edits = []
    for index, (change, rule) in enumerate(zip(pair.changes, rules, strict=True)):
        if rule:
            edits.append(_ruled(pair, change, rule, weighing))
        elif evidence.is_sentence and (is_folded or (index not in worst and _is_harmless_alone(change, risks[index]))):
            edits.append(_edit(pair, change, None, "read as the same rule", 1 - risks[index]))
        else:
            edits.append(_flagged(pair, change, risks[index], scores[index], weighing))
    unrelated, flagged = _chance_unrelated(evidence, weighing), [edit for edit in edits if edit.label == RELEVANT]
    if not flagged:
        confidence = (1 - unrelated) * min((edit.confidence or 0 for edit in edits), default=1)
        return Verdict(STYLISTIC, [], _sure(confidence), edits)
    if unrelated > UNRELATED_ABOVE:
        return Verdict(IRRELEVANT, [], _sure(unrelated), edits)
    confidence = (1 - unrelated) * max(edit.confidence or 0 for edit in flagged)
    return Verdict(RELEVANT, kinds_of(flagged), _sure(confidence), edits)


def screened_verdict(evidence: Evidence, weighing: Weighing) -> Verdict | None:
    """A verdict without the edit model, and so without edits. It is never `stylistic`; None asks for the full one."""
    rules, (stylistic, relevant, _) = evidence.pair.rules, evidence.chances
    flagging = [rule for rule in rules if rule and rule.kind]
    is_worth_reading = not flagging and stylistic > _WORTH_READING_ABOVE and rules.count(None) <= _MOST_EDITS_READ
    if None not in rules or is_worth_reading:
        return None
    unrelated = _chance_unrelated(evidence, weighing)
    if unrelated > UNRELATED_ABOVE:
        return Verdict(IRRELEVANT, [], _sure(unrelated), []) if stylistic < relevant else None
    risk = max([_share(relevant, stylistic), *(weighing.rules[rule.name] for rule in flagging)])
    scores = {KINDS[index]: evidence.kind_scores[index] for index in _MODEL_KINDS}
    kinds = [*(rule.kind for rule in flagging), *(kind for kind, score in scores.items() if score > 0)]
    likeliest = max(scores, key=scores.__getitem__)
    return Verdict(RELEVANT, in_order(kinds or [likeliest]), _sure((1 - unrelated) * risk), [])


def read_log_odds(pair: Pair, scores: Array) -> dict[int, float]:
    """Of the changes that no rule settles and that the edit model could read."""
    return {n: float(scores[n, 0]) for n, rule in enumerate(pair.rules) if not rule and not np.isnan(scores[n, 0])}


def likeliest_kind(scores: Array) -> tuple[str, float]:
    """From one row of the edit model's scores, with its chance."""
    chances = softmax(scores[1:])
    best = max(_MODEL_KINDS, key=chances.__getitem__)
    return KINDS[best], float(chances[best])


def _risk_of_pair(evidence: Evidence, log_odds: Sequence[float], variance: float, weighing: Weighing) -> float:
    if evidence.is_final:
        return _share(evidence.chances[1], evidence.chances[0])
    features = law_features(evidence.pair, log_odds, evidence.chances)
    return _mixed(chance(weighing.in_drafts, features), chance(weighing.between_treaties, features), variance)


def _mixed(in_drafts: float, between_treaties: float, variance: float) -> float:
    """`variance` is the chance that the sentences differ as those of different treaties do."""
    return (1 - variance) * in_drafts + variance * between_treaties


def _chance_unrelated(evidence: Evidence, weighing: Weighing) -> float:
    if evidence.are_counterparts or not evidence.pair.changes:
        return 0
    if evidence.is_final:
        return evidence.chances[2]
    return chance(weighing.unrelated, unrelated_features(evidence.pair, evidence.chances))


def _ruled(pair: Pair, change: Change, rule: Rule, weighing: Weighing) -> Edit:
    return _edit(pair, change, rule.kind, rule.reason, weighing.rules[rule.name])


def _is_harmless_alone(change: Change, risk: float) -> bool:
    """In a pair that is flagged. There the model may blame one edit and overlook a whole new clause."""
    return risk < HARMLESS_IN_DRAFTS and max(len(change.a), len(change.b)) <= _LONGEST_BESIDE_A_FLAG


def _flagged(pair: Pair, change: Change, risk: float, scores: Array, weighing: Weighing) -> Edit:
    kind, sureness = likeliest_kind(scores)
    is_among_few = pair.rules.count(None) <= _MOST_EDITS_EXPLAINED
    is_sure = is_among_few and risk > SURE_ABOVE and sureness >= weighing.sure_of_kind.get(kind, np.inf)
    return _edit(pair, change, kind, options.KINDS[kind] if is_sure else UNSURE, risk)


def _edit(pair: Pair, change: Change, kind: str | None, reason: str, confidence: float) -> Edit:
    words, places = (pair.a.words(change.a), pair.b.words(change.b)), (*pair.a.span(change.a), *pair.b.span(change.b))
    return Edit(*words, RELEVANT if kind else STYLISTIC, kind, reason, _sure(confidence), *places)


def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part else 0


def _sure(confidence: float) -> float:
    return round(confidence, _DIGITS)
