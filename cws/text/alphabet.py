"""Folding. Each character becomes a *trait*: its folded code point, its kind and its width.

Folding is one to one, so offsets into the traits are offsets into the text.
"""

import unicodedata
from typing import Any

import numpy as np

from cws.errors import needs_extra
from cws.jit.compiling import inline
from cws.text.kinds import HAN, N_CODE_POINTS, SPACE, kind_table

_CODE_MASK = (1 << 21) - 1
_KIND_SHIFT = 24
WIDE = 1 << 21
"""Set in the traits of the full-width forms of ASCII."""
EDGE = ord("\n") | SPACE << _KIND_SHIFT
"""The trait that stands before and after a text."""

_WIDTH_VARIANTS = ("<wide>", "<narrow>", "<small>", "<vertical>", "<font>")
_RADICALS = range(0x2E80, 0x2FE0)  # Text copied from PDF files has them in place of characters.
_SAME_MARKS = dict(zip("「」『』‧•・", "“”‘’···", strict=True))


class Alphabet:
    """`folds` is an (n, 2) array of code points: a variant, then the form that stands for it."""

    def __init__(self, folds: np.ndarray) -> None:
        self.folds = folds
        self.table = kind_table().astype(np.int32)
        self.table <<= _KIND_SHIFT
        self.table |= np.arange(N_CODE_POINTS, dtype=np.int32)
        self.table[folds[:, 0]] = self.table[folds[:, 1]]
        self.table[ord("！") : ord("～") + 1] |= WIDE

    def traits(self, text: str) -> np.ndarray:
        return self.table[np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)]


@inline
def code_of(trait: Any) -> Any:
    return trait & _CODE_MASK


@inline
def kind_of(trait: Any) -> Any:
    return trait >> _KIND_SHIFT


@inline
def symbol_of(trait: Any) -> Any:
    """What a model sees: every ASCII digit as 0, letters in lower case, whitespace as a space."""
    code = trait & _CODE_MASK
    return (
        code
        + ((code > 48) & (code <= 57)) * (48 - code)
        + ((code >= 65) & (code <= 90)) * 32
        + (trait >> _KIND_SHIFT == SPACE) * (32 - code)
    )


def make_folds() -> np.ndarray:
    """Fold traditional to simplified characters, and width variants to their plain forms."""
    with needs_extra("train"):
        import opencc

    kinds = kind_table()
    han = [chr(code) for code in np.flatnonzero(kinds[:0x40000] == HAN)]
    folds = dict(_SAME_MARKS)
    for conversion in ("hk2s", "tw2s", "t2s"):
        simplified = opencc.OpenCC(conversion).convert("\n".join(han)).split("\n")
        folds |= {a: b for a, b in zip(han, simplified, strict=True) if a != b and len(b) == 1}
    for code in range(0x30000):
        character = chr(code)
        parts = unicodedata.decomposition(character)
        if parts.startswith(_WIDTH_VARIANTS) or code in _RADICALS or (parts and kinds[code] == HAN):
            plain = unicodedata.normalize("NFKC", character)
            if plain != character and len(plain) == 1:
                folds[character] = plain
    pairs = [(ord(variant), ord(_last_of_chain(variant, folds))) for variant in sorted(folds)]
    return np.array([pair for pair in pairs if pair[0] != pair[1]], np.int32)


def _last_of_chain(character: str, folds: dict[str, str]) -> str:
    chain = []
    while character in folds and character not in chain:
        chain.append(character)
        character = folds[character]
    return min(chain[chain.index(character) :]) if character in chain else character
