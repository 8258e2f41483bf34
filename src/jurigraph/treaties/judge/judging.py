"""The steps of a verdict: cut a pair into changes, settle some by rule, have the models read the rest, and weigh."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from jurigraph.errors import JurigraphError
from jurigraph.progress import blocks
from jurigraph.treaties.judge.changes import Cut
from jurigraph.treaties.judge.edit_model import EditModel
from jurigraph.treaties.judge.findings import Evidence, screened_verdict, verdict_on
from jurigraph.treaties.judge.pair_model import PairModel
from jurigraph.treaties.judge.rules import Pair
from jurigraph.treaties.judge.setting import Setting
from jurigraph.treaties.judge.units import units_of
from jurigraph.treaties.judge.verdicts import Verdict
from jurigraph.treaties.judge.weighing import Weighing
from jurigraph.treaties.network import Array
from jurigraph.workers import in_threads

MAX_SENTENCE_LENGTH = 20_000
_PAIRS_PER_BLOCK = 2048

type Classifier = Callable[[Sequence[tuple[str, str]]], Array]


class Question(NamedTuple):
    a: str
    b: str
    setting: Setting | None = None
    """Where there is one, the sentences are known to be counterparts."""


class Judge:
    def __init__(
        self,
        pair_model: PairModel,
        edit_model: EditModel,
        weighing: Weighing,
        name: str = "",
        classifier: Classifier | None = None,
    ) -> None:
        """A `classifier` gives the chances of the labels in place of both models. The rules still hold."""
        self.name, self.concepts = name, pair_model.concepts
        self._pair_model, self._edit_model = pair_model, edit_model
        self._weighing, self._classifier = weighing, classifier

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """Sentences by themselves, with no treaties around them."""
        for number, pair in enumerate(pairs, 1):
            if max(map(len, pair)) > MAX_SENTENCE_LENGTH:
                raise JurigraphError(f"Pair {number} is over {MAX_SENTENCE_LENGTH} characters. Use `compare`.")
        return self.answer([Question(a, b) for a, b in pairs])

    def answer(self, questions: Sequence[Question]) -> list[Verdict]:
        return list(self._in_blocks(questions, self._verdicts))

    def screen(self, pairs: Sequence[tuple[str, str]], read_all: bool = False) -> Iterator[tuple[Verdict, bool]]:
        """Like `judge`, but only the likeliest rewordings are read, and the rest are flagged. Says which were read."""

        def screened(block: Sequence[Evidence]) -> list[tuple[Verdict, bool]]:
            quick = [None if read_all else screened_verdict(each, self._weighing) for each in block]
            full = iter(self._verdicts([each for each, verdict in zip(block, quick, strict=True) if not verdict]))
            return [(verdict, False) if verdict else (next(full), True) for verdict in quick]

        return self._in_blocks([Question(a, b) for a, b in pairs], screened)

    def _in_blocks[T](self, questions: Sequence[Question], decide: Callable[[list[Evidence]], list[T]]) -> Iterator[T]:
        """In threads, so that the edit model reads one block while Python prepares another."""
        encode, cut = cache(self.concepts.encode), cache(lambda text, names: Cut(text, units_of(text, names)))

        def work(part: slice) -> list[T]:
            block = questions[part]
            chances, kind_scores = self._pair_model.read([(encode(a), encode(b)) for a, b, _ in block])
            if self._classifier:
                chances = self._classifier([(a, b) for a, b, _ in block])
            evidence = []
            for (a, b, setting), chance, kinds in zip(block, chances.tolist(), kind_scores.tolist(), strict=True):
                names = setting.names if setting else frozenset()
                pair = Pair(cut(a, names), cut(b, names), self._edit_model.dictionary, setting)
                found = Evidence(pair, chance, kinds, is_final=bool(self._classifier))
                if setting:
                    found = found._replace(
                        are_counterparts=True, are_drafts=setting.are_versions, is_sentence=not setting.is_heading
                    )
                evidence.append(found)
            return decide(evidence)

        return chain.from_iterable(in_threads(work, blocks(len(questions), _PAIRS_PER_BLOCK), "Judging"))

    def _verdicts(self, block: Sequence[Evidence]) -> list[Verdict]:
        scores = self._edit_model.scores([each.pair for each in block])
        return [verdict_on(each, own, self._weighing) for each, own in zip(block, scores, strict=True)]
