"""Word F1 on each test set."""

import statistics
from collections.abc import Iterable, Iterator

from benchmarks.speed.plan import Plan
from benchmarks.speed.results import Section, Table
from benchmarks.speed.systems import Calls
from cws.corpora.corpus import Corpus
from cws.scoring.evaluate import evaluate_corpus

F1 = "Word F1"
MEAN = "mean"


def measure_accuracy(plan: Plan) -> Section:
    table: Table = {
        corpus.name: {
            system.name: _f1(
                plan.calls[system.name] if system.is_stock else system.load(corpus), corpus
            )
            for system in plan.systems
        }
        for corpus in plan.scored_corpora
    }
    table[MEAN] = {
        system.name: statistics.fmean(row[system.name] for row in table.values())
        for system in plan.systems
    }
    method = (
        "Each corpus's test set, scored by `cws.scoring`. A stock peer follows one standard of "
        "its own, so part of its loss is a difference of criterion."
    )
    return Section({F1: table}, method)


def _f1(calls: Calls, corpus: Corpus) -> float:
    def cut_many(texts: Iterable[str]) -> Iterator[list[str]]:
        return (calls.as_words(calls.cut(text)) for text in texts)

    # F1 needs no vocabulary, and gathering one would take longer than scoring.
    return 100 * evaluate_corpus(cut_many, Corpus(corpus.name, test=corpus.test)).f1
