"""The segmenters under test, each behind its own best call for every job."""

import contextlib
import importlib
import importlib.metadata
import importlib.util
import io
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import cws
from benchmarks.speed.perceptron import N_EPOCHS, trained_perceptron
from cws.corpora.corpus import Corpus
from cws.model.store import METADATA_FILE
from cws.model.tagger import find_model

BASE, FAST = "cws base", "cws fast"
JIEBA, JIEBA_FAST, RJIEBA, THULAC, LTP = "jieba", "jieba_fast", "rjieba", "THULAC", "LTP"

Call = Callable[[str], Any]


@dataclass
class Calls:
    """What a loaded segmenter offers. A call has done all its work when it returns."""

    cut: Call
    tokenize: Call | None = None
    cut_for_search: Call | None = None
    cut_many: dict[int, Callable[[list[str]], Iterable[Any]]] = field(default_factory=dict)
    """By the number of threads."""
    as_words: Callable[[Any], list[str]] = list
    """Turns the result of `cut` into words, for scoring. It is never timed."""


@dataclass
class System:
    name: str
    module: str
    is_stock: ClassVar[bool] = True
    dictionary_kinds: ClassVar[tuple[str, ...]] = ()

    def describe(self) -> str:
        return f"{importlib.metadata.version(self.module)}, stock"

    def load(self, corpus: Corpus) -> Calls:
        """Load the model that suits `corpus`."""
        raise NotImplementedError

    def add_dictionary(self, corpus: Corpus) -> Callable[[Path, str], Call]:
        """Load a new segmenter. The result gives it a dictionary of a kind, and returns `cut`."""
        raise NotImplementedError

    def cut_source(self, corpus: Corpus) -> str:
        """Code for a new process that defines `cut`."""
        raise NotImplementedError


@dataclass
class Cws(System):
    model: str
    is_stock = False
    dictionary_kinds = ("forced", "soft")

    @property
    def metadata(self) -> Path:
        return find_model(self.model) / METADATA_FILE

    def describe(self) -> str:
        return f"{cws.__version__}, one model for all corpora, under each one's criterion"

    def criterion(self, corpus: Corpus) -> str:
        """The corpus's own, or the default where the model has none by that name."""
        default = cws.Segmenter(model=self.model)
        return corpus.name if corpus.name in default.criteria else default.criterion

    def load(self, corpus: Corpus) -> Calls:
        segmenter = cws.Segmenter(self.criterion(corpus), self.model)
        many = {jobs: partial(segmenter.cut_many, jobs=jobs) for jobs in (1, 2)}
        return Calls(segmenter.cut, segmenter.tokenize, segmenter.cut_for_search, many)

    def add_dictionary(self, corpus: Corpus) -> Callable[[Path, str], Call]:
        segmenter = cws.Segmenter(self.criterion(corpus), self.model)

        def add(path: Path, kind: str) -> Call:
            segmenter.load_user_dict(path, soft=kind == "soft")
            return segmenter.cut

        return add

    def cut_source(self, corpus: Corpus) -> str:
        return f"import cws; cut = cws.Segmenter({self.criterion(corpus)!r}, {self.model!r}).cut"


class Jieba(System):
    """jieba, and jieba_fast, which has the same interface."""

    dictionary_kinds = ("soft",)

    def load(self, corpus: Corpus) -> Calls:
        tokenizer = self._tokenizer()
        return Calls(
            tokenizer.lcut,
            lambda text: list(tokenizer.tokenize(text)),
            tokenizer.lcut_for_search,
            {1: partial(map, tokenizer.lcut)},
        )

    def add_dictionary(self, corpus: Corpus) -> Callable[[Path, str], Call]:
        tokenizer = self._tokenizer()

        def add(path: Path, kind: str) -> Call:
            with path.open("rb") as stream:
                tokenizer.load_userdict(stream)
            return tokenizer.lcut

        return add

    def cut_source(self, corpus: Corpus) -> str:
        return f"from {self.module} import lcut as cut"

    def _tokenizer(self) -> Any:
        module = importlib.import_module(self.module)
        module.setLogLevel(logging.WARNING)
        tokenizer = module.Tokenizer()
        tokenizer.initialize()
        return tokenizer


class Rjieba(System):
    dictionary_kinds = ("soft",)

    def load(self, corpus: Corpus) -> Calls:
        import rjieba

        many = {1: partial(map, rjieba.cut)}
        return Calls(rjieba.cut, rjieba.tokenize, rjieba.cut_for_search, many)

    def add_dictionary(self, corpus: Corpus) -> Callable[[Path, str], Call]:
        import rjieba

        tokenizer = rjieba.Jieba()

        def add(path: Path, kind: str) -> Call:
            for word, frequency in map(str.split, path.read_text(encoding="utf-8").splitlines()):
                tokenizer.add_word(word, int(frequency), None)
            return tokenizer.cut

        return add

    def cut_source(self, corpus: Corpus) -> str:
        return "from rjieba import cut"


class Thulac(System):
    def describe(self) -> str:
        return f"{super().describe()}, without its tagger"

    def load(self, corpus: Corpus) -> Calls:
        import thulac

        with contextlib.redirect_stdout(io.StringIO()):
            segmenter = thulac.thulac(seg_only=True)
        # Its list form copies the list for every word, so the text form is the faster.
        return Calls(partial(segmenter.cut, text=True), as_words=str.split)

    def cut_source(self, corpus: Corpus) -> str:
        return "import thulac; cut = thulac.thulac(seg_only=True).cut"


@dataclass
class Ltp(System):
    cache: Path
    is_stock = False

    def describe(self) -> str:
        return (
            f"the perceptron of ltp-extension {importlib.metadata.version(self.module)}, retrained "
            f"on each corpus's training text alone ({N_EPOCHS} epochs, no word lists)"
        )

    def load(self, corpus: Corpus) -> Calls:
        from ltp_extension.perceptron import CWSModel

        model = CWSModel.load(str(trained_perceptron(corpus, self.cache)))
        many = {jobs: partial(model.batch_predict, parallelism=jobs > 1) for jobs in (1, 2)}
        return Calls(model.predict, cut_many=many)

    def cut_source(self, corpus: Corpus) -> str:
        path = str(trained_perceptron(corpus, self.cache))
        return f"from ltp_extension.perceptron import CWSModel as M; cut = M.load({path!r}).predict"


def find_systems(base: str, fast: str, cache: Path) -> tuple[list[System], list[str]]:
    """Those that are installed, and the names of the rest."""
    models = [Cws(BASE, "cws", base), Cws(FAST, "cws", fast)]
    peers = [
        Jieba(JIEBA, "jieba"),
        Jieba(JIEBA_FAST, "jieba_fast"),
        Rjieba(RJIEBA, "rjieba"),
        Thulac(THULAC, "thulac"),
        Ltp(LTP, "ltp_extension", cache),
    ]
    found: list[System] = [model for model in models if model.metadata.is_file()]
    found += [peer for peer in peers if importlib.util.find_spec(peer.module)]
    return found, [system.name for system in (*models, *peers) if system not in found]
