"""The first run ever, which compiles the kernels."""

import tempfile

from benchmarks.speed.plan import Plan
from benchmarks.speed.processes import measure
from benchmarks.speed.results import Section
from benchmarks.speed.sections.command_line import segment_command
from benchmarks.speed.systems import Cws

FIRST_RUN = "First run ever"
FIRST_SECONDS = "seconds"
NOTICE = "notice"


def measure_first_run(plan: Plan) -> Section:
    line = plan.scratch / "line.txt"
    plan.texts.write_file(line, 1)
    usages = {}
    for system in plan.systems:
        if isinstance(system, Cws) and (command := segment_command(system, plan.corpus, line)):
            command.environment["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=plan.scratch)
            usages[system.name] = measure(command, on_terminal=True)
    table = {
        FIRST_SECONDS: {name: usage.seconds for name, usage in usages.items()},
        "peak MB": {name: usage.megabytes for name, usage in usages.items()},
    }
    # The shortest, so that one model's silence shows.
    notice = min((usage.messages for usage in usages.values()), key=len, default="")
    method = "`cws segment` on one line, once, on one core, with an empty `NUMBA_CACHE_DIR`. " + (
        f'On a terminal it said: "{notice}"' if notice else "On a terminal it said nothing."
    )
    return Section({FIRST_RUN: table}, method, {NOTICE: notice})
