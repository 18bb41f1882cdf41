"""The speed and memory of segmenting a large file from the shell."""

from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.speed.plan import Plan
from benchmarks.speed.processes import Process, best_of
from benchmarks.speed.results import Section, Table
from benchmarks.speed.systems import JIEBA, JIEBA_FAST, RJIEBA, Cws, System
from cws.corpora.corpus import Corpus

FILE_SPEED = "Command line, MB/s"
FILE_SIZE = "file size"
_LINE_BY_LINE = str(Path(__file__).parent.with_name("line_by_line.py"))
# The slow commands read only so much: about two seconds' work, which noise cannot swamp.
_PREFIX_MEGABYTES = {
    (JIEBA, "text"): 2,
    (JIEBA, "jsonl"): 2,
    (JIEBA_FAST, "text"): 4,
    (JIEBA_FAST, "jsonl"): 3,
    (RJIEBA, "jsonl"): 8,
}


def file_row(output_format: str, n_jobs: int) -> str:
    return output_format if n_jobs == 1 else f"{output_format}, `--jobs {n_jobs}`"


def segment_command(
    system: System, corpus: Corpus, path: Path, output_format: str = "text", n_jobs: int = 1
) -> Process | None:
    """The system's counterpart of `cws segment`, if it has one."""
    if isinstance(system, Cws):
        options = ["--model", system.model, "--criterion", system.criterion(corpus)]
        options += ["--format", output_format, "--jobs", str(n_jobs)]
        return Process(["-m", "cws", "segment", str(path), *options], n_jobs)
    if n_jobs > 1 or system.name not in (JIEBA, JIEBA_FAST, RJIEBA):
        return None
    if system.name == JIEBA and output_format == "text":
        return Process(["-X", "utf8", "-m", "jieba", "--quiet", "--delimiter", " ", str(path)])
    return Process([_LINE_BY_LINE, system.module, output_format, str(path)])


def measure_command_line(plan: Plan) -> Section:
    whole = plan.file_megabytes
    prefixes = {key: size for key, size in _PREFIX_MEGABYTES.items() if size < whole}
    files = {size: plan.scratch / f"input-{size}.txt" for size in (whole, 0, *prefixes.values())}
    # One seed makes each file a prefix of the next larger. The smallest is a single line.
    n_distinct = max(
        plan.texts.write_file(path, max(1, round(size * 1e6))) for size, path in files.items()
    )
    processes, starts = {}, {}
    for output_format, n_jobs, system in product(
        ("text", "jsonl"), plan.thread_counts, plan.systems
    ):
        key = system.name, file_row(output_format, n_jobs)
        command = partial(segment_command, system, plan.corpus, output_format=output_format)
        if process := command(files[prefixes.get(key, whole)], n_jobs=n_jobs):
            processes[key] = process
        if n_jobs == 1 and (start := command(files[0])):
            starts[key] = start

    start_usages = best_of(starts, plan.n_file_rounds)  # This also fills every cache.
    n_bytes = files[whole].stat().st_size
    speed: Table = {}
    memory: Table = {}
    for (name, row), usage in best_of(processes, plan.n_file_rounds).items():
        seconds = usage.seconds
        if prefix := prefixes.get((name, row)):
            scale = n_bytes / files[prefix].stat().st_size
            seconds = projected_seconds(seconds, start_usages[name, row].seconds, scale)
        speed.setdefault(row, {})[name] = n_bytes / 1e6 / seconds
        memory.setdefault(row, {})[name] = usage.megabytes

    method = (
        f"A file of {whole:g} MB, made of {n_distinct / 1e6:.3g} MB of distinct corpus lines that "
        f"are reshuffled each time they run out. The best of {plan.n_file_rounds} interleaved "
        "runs, start-up included, output discarded. jieba's text is `python -m jieba`; the other "
        "peer figures are a line-by-line script that writes the same format."
    )
    if scaled := [f"{' '.join(key)} {prefixes[key]} MB" for key in processes if key in prefixes]:
        method += f" Run on a prefix and scaled up, start-up counted once: {', '.join(scaled)}."
    tables = {FILE_SPEED: speed, "Command line, peak MB": memory}
    return Section(tables, method, {FILE_SIZE: f"{whole:g} MB"})


def projected_seconds(prefix_seconds: float, start_seconds: float, scale: float) -> float:
    """The time for a file `scale` times the prefix."""
    return prefix_seconds + max(prefix_seconds - start_seconds, 0) * (scale - 1)
