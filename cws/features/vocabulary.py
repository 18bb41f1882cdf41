"""All that a model knows about text before any weight comes in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cws.features.extraction import Extractor
from cws.features.table import Table, build_table
from cws.text.alphabet import Alphabet
from cws.text.kinds import N_KINDS, kind_table

NO_WORDS = build_table(np.empty(0, np.int64))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    alphabet: Alphabet
    characters: np.ndarray
    """Symbols with a row of their own. Rows before theirs stand for the rest of each kind."""
    bigrams: np.ndarray
    """Sorted entries whose value is a row, from 1."""
    words: np.ndarray
    """Sorted entries whose value is lexicon flags."""

    @property
    def n_character_rows(self) -> int:
        return N_KINDS + len(self.characters)

    def extractor(self, own_flags: int, other_flags: int) -> Extractor:
        """For the criterion whose own word lists have `own_flags`."""
        return Extractor(self.character_rows, *self._tables, NO_WORDS, own_flags, other_flags)

    @cached_property
    def character_rows(self) -> np.ndarray:
        rows = kind_table().astype(np.int32)
        rows[self.characters] = np.arange(N_KINDS, self.n_character_rows)
        return rows

    @cached_property
    def _tables(self) -> tuple[Table, Table]:
        return build_table(self.bigrams), build_table(self.words)
