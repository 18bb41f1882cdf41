"""Tells from a file's name which corpus it belongs to, and which part of it the file is."""

import re
from pathlib import PurePath

# The names that the bakeoffs released their data under. Their raw test files match none.
_RELEASED = {
    r"(?P<corpus>\w+)_training\.utf8": "train",
    r"(?P<corpus>\w+)_test(ing)?_gold\.utf8": "test",
    r"(?P<corpus>\w+)_training_words\.utf8": "words",
    r"(?P<corpus>\w+)_train_utf16\.seg": "train",
    r"(?P<corpus>\w+)_truth_utf16\.seg": "test",
    r"nlpcc2016-word-?seg-train\.dat": "train",
    r"nlpcc2016-word-?seg-dev\.dat": "dev",
}
# The first that a name holds decides: training_words is a word list.
_PART_WORDS = {
    "words": "words",
    "train": "train",
    "training": "train",
    "dev": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
    "testing": "test",
    "gold": "test",
}


def released_as(path: str) -> tuple[str, str] | None:
    """The corpus and part of a SIGHAN 2005, SIGHAN 2008 or NLPCC 2016 file."""
    for pattern, part in _RELEASED.items():
        if match := re.fullmatch(pattern, PurePath(path).name.lower()):
            return match.groupdict().get("corpus", "weibo"), part
    return None


def part_named_in(path: str) -> str | None:
    """The part that a name such as ctb6.dev.seg or Train.txt speaks of."""
    pieces = re.split(r"[\W_]", PurePath(path).name.lower())
    return next((part for word, part in _PART_WORDS.items() if word in pieces), None)


def corpus_named_in(path: PurePath) -> str:
    """The name of a file or archive without its part and suffix, else that of its folder."""
    pieces = re.findall(r"([-_.]?)([^\W_]+)", path.stem.removesuffix(".tar"))
    kept = [(joint or "_") + piece for joint, piece in pieces if piece.lower() not in _PART_WORDS]
    return "".join(kept)[1:] or path.parent.name
