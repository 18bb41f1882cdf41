"""The speed of each Python call on each kind of text."""

import statistics
from functools import partial

from benchmarks.speed.plan import Plan
from benchmarks.speed.results import Section
from benchmarks.speed.texts import DOCUMENT_LENGTH, QUERY_LENGTH
from benchmarks.speed.timing import Case, race

CALL_SPEED = "Calls, M characters/s"
SENTENCES = "`cut`, sentences"
QUERIES = f"`cut`, {QUERY_LENGTH}-character queries"
CUT_MANY = {1: "`cut_many`, 1 thread", 2: "`cut_many`, 2 threads"}


def measure_calls(plan: Plan) -> Section:
    texts = plan.texts
    rows = {
        SENTENCES: ("cut", texts.sentences),
        QUERIES: ("cut", texts.queries),
        "`cut`, long documents": ("cut", texts.documents),
        "`cut`, Chinese and English": ("cut", texts.mixed),
        "`tokenize`": ("tokenize", texts.sentences),
        "`cut_for_search`": ("cut_for_search", texts.sentences),
    }
    cases = [
        Case(row, name, partial(map, call), inputs)
        for row, (call_name, inputs) in rows.items()
        for name, calls in plan.calls.items()
        if inputs and (call := getattr(calls, call_name))
    ]
    cases += [
        Case(CUT_MANY[n_threads], name, calls.cut_many[n_threads], texts.sentences, n_threads)
        for n_threads in plan.thread_counts
        for name, calls in plan.calls.items()
        if n_threads in calls.cut_many
    ]
    mixed = "".join(texts.mixed)
    method = (
        f"The median of {plan.n_rounds} interleaved rounds after a warm-up, on one core a thread. "
        f"The text is {len(texts.sentences):,} distinct test sentences of "
        f"{', '.join(corpus.name for corpus in plan.timed_corpora)} "
        f"(mean length {statistics.fmean(map(len, texts.sentences)):.0f}), of which a system cuts "
        f"as many as fill {plan.turn_seconds:g} s, from a new start each round. Documents have up "
        f"to {DOCUMENT_LENGTH:,} characters. The mixed text has English phrases inserted, and is "
        f"{sum(map(str.isascii, mixed)) / len(mixed):.0%} ASCII. "
        "For `cut_many`, LTP uses its batch call and the jieba family a loop."
    )
    return Section({CALL_SPEED: race(cases, plan.n_rounds, plan.turn_seconds)}, method)
