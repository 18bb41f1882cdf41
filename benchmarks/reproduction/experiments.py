"""The training runs. Each keeps its model and scores on disk, so a second call goes on."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.reproduction.probe import criterion_accuracy
from cws.corpora.corpus import find_corpora
from cws.files.writing import atomic_file
from cws.model.store import METADATA_FILE
from cws.model.tagger import StoredTagger
from cws.scoring import evaluate
from cws.tagging.recipe import Recipe
from cws.tagging.training import train
from cws.tagging.transferring import transfer
from cws.training.recipe import load_recipe

Result = dict[str, Any]
"""`scores` has P, R, F, OOV and dev for each corpus; `probe` is there if layers were shared."""

_SMALL_CORPUS_BYTES = 1_000_000
_SMALL_CORPUS_EPOCH_FACTOR = 3  # Joint training repeats small corpora, so their baselines must too.


@dataclass(frozen=True)
class Experiments:
    config: Path
    folder: Path
    data_dir: Path | None
    on_start: Callable[[str], None]

    @property
    def recipe(self) -> Recipe:
        return load_recipe(Recipe(), self.config)

    def alone(self, corpora: Sequence[str]) -> Result:
        """A BiLSTM-CRF for each corpus, as wide as a shared and a private BiLSTM together."""
        recipe, scores = self.recipe, {}
        for corpus in find_corpora(corpora, self.data_dir):
            is_small = corpus.train.stat().st_size < _SMALL_CORPUS_BYTES
            trainer = partial(
                train,
                config=self.config,
                private_width=recipe.shared_width + recipe.private_width,
                epochs=recipe.epochs * (_SMALL_CORPUS_EPOCH_FACTOR if is_small else 1),
            )
            scores |= self._run(f"alone-{corpus.name}", trainer, [corpus.name])["scores"]
        return {"scores": scores}

    def joint(self, arch: str, adversary_weight: float, seed: int = 0) -> Result:
        options = {"arch": arch, "adversary_weight": adversary_weight, "seed": seed}
        trainer = partial(train, config=self.config, adversarial=adversary_weight > 0, **options)
        name = f"{arch}-{adversary_weight:g}-seed{seed}"
        return self._run(name, trainer, self.recipe.corpora, probe=True)

    def transferred(self, name: str, sources: Sequence[str], targets: Sequence[str]) -> Result:
        """Train on `sources`, freeze what they share, and learn `targets`."""
        source = "+".join(sources)
        self._run(source, partial(train, config=self.config), sources)
        return self._run(name, partial(transfer, source=self.folder / source), targets)

    def _run(
        self, name: str, trainer: Callable[..., Any], corpora: Sequence[str], *, probe: bool = False
    ) -> Result:
        model, record = self.folder / name, self.folder / f"{name}.json"
        if not record.exists():
            self.on_start(name)
            if not (model / METADATA_FILE).exists():
                trainer(corpora, output=model, data_dir=self.data_dir, resume=True)
            stored = StoredTagger.load(model)
            result: Result = {"scores": {}}
            for corpus, score in evaluate(model, corpora, data_dir=self.data_dir).items():
                result["scores"][corpus] = {
                    "P": score.precision,
                    "R": score.recall,
                    "F": score.f1,
                    "OOV": score.oov_recall or 0.0,
                    "dev": stored.spec.criteria[stored.spec.index(corpus)].dev_f1,
                }
            if probe:
                result["probe"] = criterion_accuracy(stored, find_corpora(corpora, self.data_dir))
            with atomic_file(record) as stream:
                stream.write(json.dumps(result).encode())
        return json.loads(record.read_bytes())
