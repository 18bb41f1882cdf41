"""Measures new Python processes."""

import contextlib
import os
import pty
import shlex
import subprocess
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks.speed.timing import pinned
from cws.errors import CwsError

Key = TypeVar("Key", bound=Hashable)

_LAUNCHER = [sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py"))]


@dataclass
class Process:
    arguments: list[str]
    """What follows `python`."""
    n_cores: int = 1
    environment: dict[str, str] = field(default_factory=dict)


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    messages: str = ""


def measure(process: Process, *, on_terminal: bool = False) -> Usage:
    """Run it once. Its standard error, a pipe or a terminal, becomes `messages`."""
    reader, writer = pty.openpty() if on_terminal else os.pipe()
    with pinned(process.n_cores):
        launcher = subprocess.Popen(
            [*_LAUNCHER, sys.executable, *process.arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=writer,
            env=_environment() | process.environment,
        )
    os.close(writer)
    messages = _read_to_end(reader)
    figures, _ = launcher.communicate()
    if launcher.returncode:
        raise CwsError(f"python {shlex.join(process.arguments)} failed:\n{messages}")
    seconds, n_bytes = map(float, figures.split())
    return Usage(seconds, n_bytes / 1e6, messages)


def best_of(processes: Mapping[Key, Process], n_rounds: int) -> dict[Key, Usage]:
    """Run them in turns. Each keeps its least time and its greatest memory."""
    rounds = [
        {key: measure(process) for key, process in processes.items()} for _ in range(n_rounds)
    ]
    return {
        key: Usage(
            min(usages[key].seconds for usages in rounds),
            max(usages[key].megabytes for usages in rounds),
        )
        for key in processes
    }


def _environment() -> dict[str, str]:
    """Without the settings that would slow a peer's output, or make each start recompile."""
    slowing = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if name not in slowing}


def _read_to_end(descriptor: int) -> str:
    received = b""
    # On Linux a terminal signals its end with an error.
    with contextlib.suppress(OSError):
        while chunk := os.read(descriptor, 4096):
            received += chunk
    os.close(descriptor)
    return received.decode(errors="replace").strip()
