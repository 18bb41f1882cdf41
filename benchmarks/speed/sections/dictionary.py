"""What a large user dictionary costs, to load and to cut with."""

import time
from functools import partial

from benchmarks.speed.plan import Plan
from benchmarks.speed.results import Section, Table
from benchmarks.speed.timing import Case, pinned, race

DICTIONARY_SPEED = "`cut` on sentences, M characters/s"
NO_DICTIONARY, FORCED, SOFT = "no dictionary", "forced dictionary", "soft dictionary"
_N_LOADS = 2


def measure_dictionary(plan: Plan) -> Section:
    path = plan.scratch / "dictionary.txt"
    n_words = plan.texts.write_dictionary(path, plan.n_dictionary_words)
    sentences = plan.texts.sentences
    cuts = {
        (NO_DICTIONARY, s.name): plan.calls[s.name].cut for s in plan.systems if s.dictionary_kinds
    }
    load_seconds: Table = {FORCED: {}, SOFT: {}}
    for kind, row in [("forced", FORCED), ("soft", SOFT)] * min(_N_LOADS, plan.n_rounds):
        for system in (s for s in plan.systems if kind in s.dictionary_kinds):
            add = system.add_dictionary(plan.corpus)
            with pinned(1):
                start = time.perf_counter()
                cut = add(path, kind)
                cut(sentences[0])  # cws builds its tables at the first call.
                seconds = time.perf_counter() - start
            cuts[row, system.name] = cut
            load_seconds[row][system.name] = min(
                seconds, load_seconds[row].get(system.name, seconds)
            )
    cases = [Case(row, name, partial(map, cut), sentences) for (row, name), cut in cuts.items()]
    tables = {
        DICTIONARY_SPEED: race(cases, plan.n_rounds, plan.turn_seconds),
        "Loading, to the first result, s": load_seconds,
    }
    method = (
        f"{n_words:,} entries from the training text: words, and phrases of two words. The jieba "
        "family weighs an entry against other cuts, so its dictionary counts as soft."
    )
    return Section(tables, method)
