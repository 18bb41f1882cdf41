"""Adapts a trained model to new criteria, or to more data for those that it has."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from cws.corpora.catalogue import CATALOGUE
from cws.corpora.corpus import data_folder, installed_corpora
from cws.errors import InputError
from cws.features.extraction import extract
from cws.features.lexicon import CORPUS_FLAGS
from cws.features.table import values_of
from cws.files.reading import StrPath
from cws.model.spec import Criterion
from cws.model.tagger import StoredTagger
from cws.tagging.examples import Examples, extract_blocks
from cws.tagging.extending import with_criteria, with_vocabulary_of
from cws.tagging.network import Tagger
from cws.tagging.prediction import word_f1
from cws.tagging.recipe import Recipe, TransferRecipe
from cws.tagging.stages import Learner, Lesson, balanced_sources, make_lesson
from cws.tagging.storing import to_stored, to_tagger
from cws.tagging.texts import Gold, read_gold
from cws.tagging.training import Trained, recipe_corpora, with_dev_scores
from cws.tagging.vocabulary import block_tables
from cws.training.loop import Observer, fit
from cws.training.recipe import load_recipe
from cws.training.run import Run

_PROBE_CHARACTERS = 20_000
_FINE_TUNING_RATE_FACTOR = 0.5


class _Overlap(NamedTuple):
    """A model's word lists that already cover a corpus, and so must hide its rare words too."""

    flags: int
    is_larger: bool


def traditional_corpora(data_dir: StrPath | None = None) -> tuple[str, ...]:
    """The catalogue's traditional-script corpora that the data folder can train on."""
    names = tuple(
        name
        for name, parts in installed_corpora(data_dir).items()
        if "train" in parts and name in CATALOGUE and CATALOGUE[name].script == "traditional"
    )
    if not names:
        raise InputError(
            f"no traditional-script corpus in {data_folder(data_dir)}; name your own with "
            "--corpora NAME=PATH, or run: cws corpora download as cityu"
        )
    return names


def transfer(
    corpora: Sequence[str] | None = None,
    *,
    source: StrPath = "base",
    freeze_shared: bool = True,
    config: StrPath | None = None,
    output: StrPath | None = None,
    data_dir: StrPath | None = None,
    encoding: str = "utf-8",
    device: str = "cpu",
    resume: bool = False,
    observer: Observer | None = None,
    **options: Any,
) -> Trained:
    """Train a criterion on each corpus, starting from the closest one that `source` has.

    With `freeze_shared`, every other criterion gives the very words that it gave before. Without
    it, all weights are tuned and only the trained criteria are kept.
    """
    recipe = load_recipe(TransferRecipe(), config, corpora=corpora, **options)
    if not recipe.corpora:
        recipe = dataclasses.replace(recipe, corpora=traditional_corpora(data_dir))
    found = recipe_corpora(recipe, data_dir, encoding)
    run = Run(output, device=device, resume=resume)
    old = StoredTagger.load(source)
    golds = [read_gold(corpus, old.vocabulary.alphabet, recipe) for corpus in found]

    old_tagger = to_tagger(old).to(run.device)
    parents = [_closest_criterion(old, old_tagger, gold) for gold in golds]
    before = {
        gold.name: _f1_between(old, old_tagger, parent, gold, gold.dev_start, len(gold.text))
        for gold, parent in zip(golds, parents, strict=True)
        if gold.dev_start < len(gold.text)
    }
    model, flags = with_vocabulary_of(old, golds)
    kept = {c.name: (c, index) for index, c in enumerate(old.spec.criteria) if freeze_shared}
    for gold, flag, parent in zip(golds, flags, parents, strict=True):
        kept[gold.name] = _child(old.spec.criteria[parent], gold, flag, freeze_shared), parent
    model = with_criteria(model, list(kept.values()))
    overlaps = [_overlap(old, gold) for gold in golds]
    lessons = [
        _lesson(model, gold, flag, overlap, recipe)
        for gold, flag, overlap in zip(golds, flags, overlaps, strict=True)
    ]

    torch.manual_seed(recipe.seed)
    tagger = to_tagger(model).to(run.device)
    for lesson, overlap in zip(lessons, overlaps, strict=True):
        if overlap.flags and len(lesson.dev):
            # The source's lexicon holds the held-out words, so score it with those hidden.
            before[lesson.name] = word_f1(tagger, lesson.dev)
    run.depends_on(
        recipe, freeze_shared, old.spec, *(c for x in lessons for c in x.train.contents())
    )
    _teach(tagger, lessons, recipe, freeze_shared, run, observer)

    spec = with_dev_scores(model.spec, tagger, lessons)
    terms = " ".join(filter(None, [spec.terms, recipe.terms]))
    default = spec.default_criterion if freeze_shared else golds[0].name
    spec = dataclasses.replace(spec, default_criterion=default, terms=terms)
    step = float(old.weights["bigrams.step"][0]) if freeze_shared else None
    to_stored(tagger, spec, model.vocabulary, step).save(run.folder)
    run.finish()
    after = {gold.name: spec.criteria[spec.index(gold.name)].dev_f1 for gold in golds}
    return Trained(run.folder, after, before)


def _teach(
    tagger: Tagger,
    lessons: Sequence[Lesson],
    recipe: TransferRecipe,
    freeze_shared: bool,
    run: Run,
    observer: Observer | None,
) -> None:
    if freeze_shared:
        learner = Learner(tagger, recipe)
        size, rate = recipe.epoch_characters, recipe.learning_rate
        stages = [learner.private_stage(x, size, recipe.epochs, rate, None) for x in lessons]
    else:
        rate = _FINE_TUNING_RATE_FACTOR * recipe.learning_rate
        learner = Learner(tagger, dataclasses.replace(recipe, learning_rate=rate))
        sources = balanced_sources(lessons, recipe.epoch_characters, Recipe.balance)
        stages = [learner.joint_stage(sources, lessons, Recipe.transformer_learning_rate)]
    fit(learner, stages, run, seed=recipe.seed, observer=observer)


def _closest_criterion(model: StoredTagger, tagger: Tagger, gold: Gold) -> int:
    if gold.name in model.spec.names:
        return model.spec.index(gold.name)
    end = int(gold.text.clause_bounds(np.array(min(_PROBE_CHARACTERS, gold.dev_start))))
    indices = range(len(model.spec.criteria))
    return max(indices, key=lambda index: _f1_between(model, tagger, index, gold, 0, end))


def _f1_between(
    model: StoredTagger, tagger: Tagger, index: int, gold: Gold, start: int, end: int
) -> float:
    text = gold.text.part(start, end)
    features = extract(model.extractor(index), text.traits, text.gaps)
    return word_f1(tagger, Examples(index, features, text.gaps, gold.cuts[start : end + 1]))


def _child(parent: Criterion, gold: Gold, flag: int, is_adapted: bool) -> Criterion:
    # A retrained criterion's former words move under the new flag, where they can be hidden.
    return Criterion(
        name=gold.name,
        own_flags=flag if parent.name == gold.name else flag | parent.own_flags,
        other_flags=parent.other_flags,
        n_characters=gold.n_training_characters,
        is_adapted=is_adapted or parent.is_adapted,
    )


def _overlap(model: StoredTagger, gold: Gold) -> _Overlap:
    entries = model.vocabulary.words
    words = gold.words.select(gold.words.are_matchable())
    values = values_of(entries, np.unique(words.keys()))
    made_from_it = larger = 0
    for flag in CORPUS_FLAGS:
        n_shared = np.count_nonzero(values & flag)
        if n_shared > 0.5 * np.count_nonzero(entries & flag):
            made_from_it |= flag
        elif n_shared > 0.98 * len(values):
            larger |= flag
    if gold.name in model.spec.names:  # Its former words are about to join the new ones.
        own_flags = model.spec.criteria[model.spec.index(gold.name)].own_flags
        larger |= 0 if own_flags & made_from_it else own_flags
    return _Overlap(made_from_it | larger, is_larger=bool(larger))


def _lesson(
    model: StoredTagger, gold: Gold, flag: int, overlap: _Overlap, recipe: TransferRecipe
) -> Lesson:
    rate = recipe.unknown_word_rate if overlap.is_larger or len(gold.word_list.starts) else None
    tables = list(block_tables(gold, model.vocabulary.words, flag | overlap.flags, rate))
    index = model.spec.index(gold.name)
    features = extract_blocks(model.extractor(index), gold.text, gold.bounds, tables)
    return make_lesson(gold, index, features)
