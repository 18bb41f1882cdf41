"""Trains a student on gold corpora and on raw text that a teacher has labelled."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cws.errors import InputError
from cws.features.extraction import extract
from cws.files.reading import StrPath, read_blocks
from cws.model.tagger import StoredTagger
from cws.tagging.examples import Examples, extract_blocks
from cws.tagging.labelling import Labeller, spread_sample
from cws.tagging.recipe import DistillRecipe
from cws.tagging.stages import Source
from cws.tagging.texts import Text, read_gold
from cws.tagging.training import Course, Trained, recipe_corpora
from cws.text.alphabet import Alphabet
from cws.text.gaps import BLANK
from cws.training.loop import Observer, Status
from cws.training.recipe import load_recipe
from cws.training.run import Run


def distill(
    corpora: Sequence[str] | None = None,
    *,
    teacher: StrPath,
    raw: Sequence[StrPath] = (),
    labels: StrPath | None = None,
    config: StrPath | None = None,
    output: StrPath | None = None,
    data_dir: StrPath | None = None,
    encoding: str = "utf-8",
    device: str = "cpu",
    resume: bool = False,
    observer: Observer | None = None,
    **options: Any,
) -> Trained:
    """Like `train`, but each criterion also learns from the teacher's labels.

    The teacher labels the `raw` files and the other corpora's training text. Its labels are kept
    in the folder `labels` if one is given, where another student finds them.
    """
    recipe = load_recipe(DistillRecipe(), config, corpora=corpora, **options)
    found = recipe_corpora(recipe, data_dir, encoding)
    run = Run(output, device=device, resume=resume)
    model = StoredTagger.load(teacher)
    names = [corpus.name for corpus in found]
    if missing := [name for name in names if name not in model.spec.names]:
        known = ", ".join(model.spec.names)
        raise InputError(f"the teacher has no criterion {missing[0]}; choose corpora from {known}")

    alphabet = model.vocabulary.alphabet
    golds = [read_gold(corpus, alphabet, recipe) for corpus in found]
    samples = [spread_sample(g.text, g.dev_start, _quota(recipe, g.name)) for g in golds]
    raw_texts = [_read_raw(Path(path), alphabet, encoding, recipe) for path in raw]
    folder = (
        Path(labels) if labels else run.folder.resolve().with_name(f".{run.folder.name}.labels")
    )
    texts = [*(text for text, _ in samples), *raw_texts]
    cuts = _label(Labeller(model, folder, run.device), texts, names, observer)
    del model

    course = Course(recipe, golds, alphabet, encoding, [text.traits for text in raw_texts])
    sources = _sources(course, texts, [origins for _, origins in samples], cuts)
    share = recipe.distilled_characters / max(len(sources), 1)
    trained = course.teach(run, observer, [Source(s, min(share, len(s))) for s in sources])
    if not labels:
        shutil.rmtree(folder, ignore_errors=True)
    return trained


def _quota(recipe: DistillRecipe, name: str) -> int:
    return max(1, recipe.labelled_characters_of.get(name, recipe.labelled_characters))


def _read_raw(path: Path, alphabet: Alphabet, encoding: str, recipe: DistillRecipe) -> Text:
    text = Text.of(alphabet.traits("".join(read_blocks(path, encoding))))
    if np.all(text.gaps[:-1] == BLANK):
        raise InputError(f"{path} holds no text; give --raw a file of unsegmented lines")
    return spread_sample(text, len(text), _quota(recipe, path.stem))[0]


def _label(
    labeller: Labeller, texts: Sequence[Text], names: Sequence[str], observer: Observer | None
) -> list[np.ndarray]:
    """For each text, (criterion, gap) cuts."""
    n_done, n_total, cuts = 0, sum(map(len, texts)), []
    for text in texts:
        chunks = []
        for chunk in labeller.label(text, names):
            chunks.append(chunk)
            n_done += chunk.shape[1]
            if observer is not None:
                observer(Status("labelling", 1, 1, n_done / n_total, None, None, False))
        cuts.append(np.hstack([*chunks, np.ones((len(names), 1), bool)]))
    return cuts


def _sources(
    course: Course, texts: Sequence[Text], origins: Sequence[np.ndarray], cuts: Sequence[np.ndarray]
) -> list[Examples]:
    """Each criterion's model-labelled text. The first texts are samples of the course's corpora."""
    n_corpora = len(course.golds)
    parts: list[list[Examples]] = [[] for _ in range(n_corpora)]
    for source, text in enumerate(texts):
        if source < n_corpora:
            # The lexicon was built from this text, so its rare words must be hidden here too.
            tables = course.block_tables(source)
            bounds = np.searchsorted(origins[source], course.golds[source].bounds[1:-1])
            bounds = np.concatenate([[0], bounds, [len(text)]])
        for criterion in set(range(n_corpora)) - {source}:
            extractor = course.extractor(criterion)
            if source < n_corpora:
                features = extract_blocks(extractor, text, bounds, tables)
            else:
                features = extract(extractor, text.traits, text.gaps)
            parts[criterion].append(
                Examples(criterion, features, text.gaps, cuts[source][criterion])
            )
    return [Examples.joined(own) for own in parts if own]
