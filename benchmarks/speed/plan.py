"""What every section is given."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.speed.systems import Calls, System
from benchmarks.speed.texts import Texts
from benchmarks.speed.timing import n_usable_cores
from cws.corpora.corpus import Corpus


@dataclass(kw_only=True)
class Plan:
    systems: list[System]
    scored_corpora: list[Corpus]
    timed_corpora: list[Corpus]
    scratch: Path
    n_rounds: int
    n_file_rounds: int
    turn_seconds: float
    file_megabytes: float
    n_dictionary_words: int

    @property
    def corpus(self) -> Corpus:
        """The one whose criterion, or retrained model, is timed."""
        return self.timed_corpora[0]

    @property
    def thread_counts(self) -> tuple[int, ...]:
        return (1, 2) if n_usable_cores() > 1 else (1,)

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.timed_corpora)

    @cached_property
    def calls(self) -> dict[str, Calls]:
        return {system.name: system.load(self.corpus) for system in self.systems}
