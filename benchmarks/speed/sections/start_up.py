"""How long a new process takes to give its first result, and how much memory."""

from benchmarks.speed.plan import Plan
from benchmarks.speed.processes import Process, best_of
from benchmarks.speed.results import Section, Table
from benchmarks.speed.sections.command_line import segment_command

START_SECONDS = "New process, s"
START_MEMORY = "New process, peak MB"
BARE_SECONDS = "Without a model, s"
FROM_PYTHON = "first `cut`"
BARE_COMMANDS = {
    "`cws --help`": ["-m", "cws", "--help"],
    "`import cws`": ["-c", "import cws"],
}
_MAX_ROUNDS = 3


def measure_start_up(plan: Plan) -> Section:
    line = plan.scratch / "line.txt"
    plan.texts.write_file(line, 1)
    first_cut = f"print(cut({plan.texts.sentences[0]!a}))"
    processes = {
        (FROM_PYTHON, system.name): Process(
            ["-c", f"{system.cut_source(plan.corpus)}; {first_cut}"]
        )
        for system in plan.systems
    }
    for system in plan.systems:
        if command := segment_command(system, plan.corpus, line):
            processes["command line, one line", system.name] = command
    # The extra round fills the caches. Compiling raises the peak, so its figures are dropped.
    best_of(processes, 1)
    n_rounds = min(plan.n_rounds, _MAX_ROUNDS)
    seconds: Table = {}
    memory: Table = {}
    for (row, name), usage in best_of(processes, n_rounds).items():
        seconds.setdefault(row, {})[name] = usage.seconds
        memory.setdefault(row, {})[name] = usage.megabytes

    commands = BARE_COMMANDS | {"Python alone": ["-c", "pass"]}
    bare = best_of({row: Process(command) for row, command in commands.items()}, plan.n_rounds)
    tables = {
        START_SECONDS: seconds,
        START_MEMORY: memory,
        BARE_SECONDS: {row: {"time": usage.seconds} for row, usage in bare.items()},
    }
    method = (
        f"From launch to exit on one core, the best of {n_rounds} interleaved runs, "
        "with every cache warm (jieba's dictionary, the compiled kernels)."
    )
    return Section(tables, method)
