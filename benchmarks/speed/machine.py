"""Says what a figure was measured on."""

import platform
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

from benchmarks.speed.systems import Cws, System
from benchmarks.speed.timing import CAN_PIN, n_usable_cores


def describe_setting(systems: Iterable[System]) -> str:
    # A model's metadata holds the checksum of its weights, so it tells any two models apart.
    models = ", ".join(
        f"{system.name} {zlib.crc32(system.metadata.read_bytes()):08x}"
        for system in systems
        if isinstance(system, Cws)
    )
    cores = f"{n_usable_cores()} cores{'' if CAN_PIN else ' (not pinned)'}"
    software = f"{platform.system()}, Python {platform.python_version()}"
    return f"{_processor()}, {cores}, {software}; model checksums: {models}"


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    match = re.search(r"model name\s*: (.+)", info.read_text()) if info.is_file() else None
    return match[1] if match else platform.machine()
