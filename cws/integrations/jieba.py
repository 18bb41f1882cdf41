"""jieba's segmentation calls, with its names and signatures, answered by a `Segmenter`."""

import io
import os
from collections.abc import Iterable, Iterator
from typing import IO, NoReturn

from cws.dictionary.files import Entry, parse_entries, read_entries
from cws.errors import InputError
from cws.files.reading import StrPath, decode_blocks
from cws.segmenter import Segmenter, Token

MAX_FORCED_ENTRIES = 1_000
"""A longer list is rarely picked by hand, and forcing it would overrule the model everywhere."""


class Tokenizer:
    """Has user words of its own. `HMM`, `use_paddle` and `tag` are accepted and change nothing."""

    def __init__(
        self, dictionary: StrPath | None = None, *, segmenter: Segmenter | None = None
    ) -> None:
        self.segmenter = segmenter or Segmenter()
        if dictionary is not None:
            self.set_dictionary(dictionary)

    def lcut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]:
        """The words and the whitespace. `cut_all` adds the known words inside them."""
        if isinstance(sentence, bytes):
            sentence = _decoded(sentence)
        if cut_all:
            return self.segmenter.cut_for_search(sentence, keep_whitespace=True)
        return self.segmenter.cut(sentence, keep_whitespace=True)

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]:
        return iter(self.lcut(sentence, cut_all))

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        return self.lcut(sentence, True)

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        return iter(self.lcut(sentence, True))

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[Token]:
        if mode not in ("default", "search"):
            raise InputError(f"unknown mode {mode!r}; choose default or search")
        search = mode == "search"
        return iter(self.segmenter.tokenize(unicode_sentence, keep_whitespace=True, search=search))

    def add_word(
        self, word: str | bytes, freq: int | str | None = None, tag: str | None = None
    ) -> None:
        """Make `word` come out whole; or never whole, if `freq` is 0."""
        word = _decoded(word)
        # Programs feed this every line of a file, and jieba lets the blank ones pass.
        if isinstance(word, str) and not word.strip():
            return
        if freq is not None and int(freq) == 0:
            self.segmenter.split_word(word)
        else:
            self.segmenter.add_word(word)

    def del_word(self, word: str | bytes) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | bytes | Iterable[str], tune: bool = False) -> int:
        """The `freq` for `add_word`: 1 to join a word, 0 to split pieces. `tune` applies it."""
        pieces = [segment] if isinstance(segment, str | bytes) else segment
        words = [_decoded(piece) for piece in pieces]
        word, freq = "".join(words), int(len(words) == 1)
        # Two characters split in only one way, and naming it would fix both their ends too:
        # 中/将 would break up the 其中 of 其中将.
        if tune and (freq or len(word) <= 2):
            self.add_word(word, freq)
        elif tune:
            self.segmenter.split_word(word, words)
        return freq

    def load_userdict(self, f: StrPath | IO[str] | IO[bytes], *, soft: bool | None = None) -> None:
        """Add every entry, or none. By default they are soft only if the list is a long one."""
        entries = list(read_entries(f) if isinstance(f, str | os.PathLike) else _entries_in(f))
        if soft is None:
            soft = len(entries) > MAX_FORCED_ENTRIES
        for word, frequency, pieces in entries:
            if pieces or frequency == 0:
                self.segmenter.split_word(word, pieces)
            else:
                self.segmenter.add_word(word, soft=soft)

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """The model's own words cannot be replaced, so these join them as soft words."""
        self.segmenter.load_user_dict(dictionary_path, soft=True)

    def initialize(self, dictionary: StrPath | None = None) -> None:
        """Index the user words now, not at the first cut."""
        if dictionary is not None:
            self.set_dictionary(dictionary)
        self.segmenter.cut("")

    def check_initialized(self) -> None:
        self.initialize()


def _decoded(text: str | bytes) -> str:
    try:
        return text.decode() if isinstance(text, bytes) else text
    except UnicodeDecodeError:
        raise InputError("the bytes are not UTF-8; decode them first") from None


def _entries_in(file: IO[str] | IO[bytes]) -> Iterator[Entry]:
    name, content = str(getattr(file, "name", "the dictionary")), file.read()
    data = content.encode() if isinstance(content, str) else content
    return parse_entries("".join(decode_blocks(io.BytesIO(data), name)).split("\n"), name)


dt = Tokenizer()
add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize


def setLogLevel(log_level: int | str) -> None:
    """Does nothing: nothing is logged."""


def enable_parallel(processnum: int | None = None) -> None:
    """Does nothing: `Segmenter.cut_many` is the way to use several cores."""


def disable_parallel() -> None:
    """Does nothing, like `enable_parallel`."""


def enable_paddle() -> None:
    """Does nothing: the model is a neural one already."""


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"cws has only jieba's segmentation calls; for {name}, use jieba itself")
