"""A stored segmentation model: its description, its vocabulary and its weights."""

import os
from dataclasses import dataclass
from pathlib import Path

from cws.errors import ModelError
from cws.features.extraction import Extractor
from cws.features.vocabulary import Vocabulary
from cws.files.reading import StrPath
from cws.model.spec import Spec
from cws.model.store import Arrays, damaged, read_model, write_model
from cws.text.alphabet import Alphabet

KIND = "segmentation"
BUNDLED = ("base", "fast")

_PACKAGE = Path(__file__).parent.parent
_VOCABULARY = ("folds", "characters", "bigrams", "words")


@dataclass(frozen=True, eq=False)
class StoredTagger:
    spec: Spec
    vocabulary: Vocabulary
    weights: Arrays
    """Named as in `cws.tagging.network.Tagger`; bigram vectors are int8 multiples of a step."""

    def extractor(self, index: int) -> Extractor:
        criterion = self.spec.criteria[index]
        return self.vocabulary.extractor(criterion.own_flags, criterion.other_flags)

    def save(self, folder: Path) -> None:
        words = self.vocabulary
        arrays = (words.alphabet.folds, words.characters, words.bigrams, words.words)
        named = {f"vocabulary.{name}": a for name, a in zip(_VOCABULARY, arrays, strict=True)}
        write_model(folder, KIND, self.spec.to_json(), named | self.weights)

    @classmethod
    def load(cls, model: StrPath) -> "StoredTagger":
        folder = find_model(model)
        metadata, weights = read_model(folder, KIND)
        try:
            folds, *tables = (weights.pop(f"vocabulary.{name}") for name in _VOCABULARY)
            return cls(Spec.from_json(metadata), Vocabulary(Alphabet(folds), *tables), weights)
        except (KeyError, TypeError, IndexError) as error:
            raise damaged(folder, f"it lacks a part or has an unknown one ({error})") from error


def find_model(model: StrPath) -> Path:
    """The folder of a bundled model, by name, or of the user's own."""
    if model in BUNDLED:
        # A wheel has the models inside the package, a checkout beside it.
        inside = _PACKAGE / "bundled"
        return (inside if inside.is_dir() else _PACKAGE.parent / "models") / os.fspath(model)
    folder = Path(model).expanduser()
    if not folder.is_dir():
        raise ModelError(f"no model {os.fspath(model)!r}; choose base, fast or a model's folder")
    return folder.resolve()
