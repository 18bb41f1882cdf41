"""Tokens are Chinese characters, other words and marks. Models keep only their hashes."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_TOKEN = re.compile(rf"[^\W_{_UNSPACED}]+|\S")
_TAG = re.compile(r"[#@][A-Za-z0-9]+")
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Text that was tokenised in the Penn Treebank's way and raw text come out alike.
_RESPELLINGS = {"’": "'", "``": '"', "''": '"', "n't": " not"}

Item = TypeVar("Item")


def tokenize(text: str) -> list[str]:
    text = _TAG.sub(lambda tag: _INNER_CAPITAL.sub(" ", tag[0]), text)
    text = unicodedata.normalize("NFKC", text).lower()
    for old, new in _RESPELLINGS.items():
        text = text.replace(old, new)
    return _TOKEN.findall(text)


def hash_tokens(tokens: Sequence[str]) -> np.ndarray:
    hashes = [zlib.crc32(token.encode("utf-8", "surrogatepass")) for token in tokens]
    return np.array(hashes, np.int64)


def look_up(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's position in `sorted_keys` counting from one, or zero if it is not there."""
    if not len(sorted_keys):
        return np.zeros_like(keys)
    after = sorted_keys.searchsorted(keys, side="right")
    return after * (sorted_keys[after - 1] == keys)


def both_ends(items: list[Item], limit: int) -> list[Item]:
    """Drop the middle of what is too long: a verdict tends to come first or last."""
    if len(items) <= limit:
        return items
    return items[: limit // 2] + items[limit // 2 - limit :]
