"""The figures of a run, kept in one JSON file into which separate runs merge."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cws.files.writing import atomic_file

Table = dict[str, dict[str, float]]
"""A figure by row, then by system."""


@dataclass
class Section:
    tables: dict[str, Table]
    method: str
    facts: dict[str, str] = field(default_factory=dict)
    setting: str = ""
    """The machine and the models, to tell when sections do not belong together."""


@dataclass
class Results:
    systems: dict[str, str] = field(default_factory=dict)
    """What each system is."""
    sections: dict[str, Section] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> "Results":
        if not path.is_file():
            return cls()
        stored = json.loads(path.read_text(encoding="utf-8"))
        sections = {name: Section(**fields) for name, fields in stored["sections"].items()}
        return cls(stored["systems"], sections)

    def save(self, path: Path) -> None:
        with atomic_file(path) as stream:
            stream.write(json.dumps(asdict(self), ensure_ascii=False, indent=1).encode())

    def table(self, name: str) -> Table:
        """Empty if no section has measured it."""
        return next((s.tables[name] for s in self.sections.values() if name in s.tables), {})

    def fact(self, name: str) -> str | None:
        return next((s.facts[name] for s in self.sections.values() if name in s.facts), None)
