"""The kinds of character that the gap rules tell apart.

`python -m cws.text.kinds` rewrites the table from the `regex` package's Unicode data. The table
is stored because deriving it takes longer than loading a model.
"""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np

N_CODE_POINTS = sys.maxunicode + 1

# The rules pass over the first two kinds, which make up nearly all Chinese text.
HAN = 0
SYMBOL = 1
CLAUSE_MARK = 2
SPACE = 3
CONTROL = 4
PICTOGRAPH = 5
FLAG_HALF = 6
PREPEND = 7
# A foreign word may go on with any of the rest.
DIGIT = 8
LETTER = 9
EXTEND = 10
JOINER = 11
N_KINDS = 12

# Later patterns overrule earlier ones. Private-use characters are mostly rare Han ones.
_PATTERNS = {
    LETTER: r"\p{L}",
    HAN: r"[\p{Han}\p{Co}]",
    DIGIT: r"\p{Nd}",
    CLAUSE_MARK: r"[,;!?。]",
    PICTOGRAPH: r"\p{Extended_Pictographic}",
    FLAG_HALF: r"\p{GCB=Regional_Indicator}",
    EXTEND: r"[\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}]",
    JOINER: r"\p{GCB=ZWJ}",
    PREPEND: r"\p{GCB=Prepend}",
    CONTROL: r"[\p{GCB=Control}\p{Cs}]",
    SPACE: r"[\s\x1c-\x1f]",
}
_TABLE_FILE = Path(__file__).with_suffix(".json")


@cache
def kind_table() -> np.ndarray:
    """The kind of every code point."""
    runs = json.loads(_TABLE_FILE.read_bytes())
    return np.repeat(np.array(runs["kinds"], np.int8), runs["lengths"])


def derive_kind_table() -> np.ndarray:
    import regex

    every_character = "".join(map(chr, range(N_CODE_POINTS)))
    table = np.full(N_CODE_POINTS, SYMBOL, np.int8)
    for kind, pattern in _PATTERNS.items():
        for run in regex.finditer(f"{pattern}+", every_character):
            table[run.start() : run.end()] = kind
    return table


def _store(table: np.ndarray) -> None:
    starts = np.flatnonzero(np.diff(table, prepend=-1))
    runs = {"kinds": table[starts].tolist(), "lengths": np.diff(starts, append=len(table)).tolist()}
    _TABLE_FILE.write_text(json.dumps(runs, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    _store(derive_kind_table())
