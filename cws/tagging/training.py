"""Trains a segmentation model from scratch."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from cws.corpora.corpus import Corpus, find_corpora
from cws.errors import InputError
from cws.features.extraction import Extractor
from cws.features.table import Table, merge_entries
from cws.features.vocabulary import Vocabulary
from cws.files.reading import StrPath
from cws.model.spec import Criterion, Shape, Spec
from cws.nn.vectors import load_vectors
from cws.tagging import vocabulary as building
from cws.tagging.examples import extract_blocks
from cws.tagging.network import Tagger
from cws.tagging.prediction import word_f1
from cws.tagging.recipe import Recipe, Schedule
from cws.tagging.stages import Learner, Lesson, Source, balanced_sources, make_lesson
from cws.tagging.storing import to_stored
from cws.tagging.texts import Gold, read_gold
from cws.text.alphabet import Alphabet, make_folds
from cws.text.kinds import N_KINDS
from cws.training.loop import Observer, fit
from cws.training.recipe import load_recipe
from cws.training.run import Run

_PRETRAINED_SPREAD = 0.3
_PRIVATE_EPOCH_CHARACTERS = 250_000
_PRIVATE_RATE_FACTOR = 0.25
_PRIVATE_PATIENCE = 2


class Trained(NamedTuple):
    folder: Path
    dev_f1: dict[str, float | None]
    dev_f1_before: dict[str, float]
    """For a transfer: what the source model's closest criterion scored."""


def train(
    corpora: Sequence[str] | None = None,
    *,
    config: StrPath | None = None,
    output: StrPath | None = None,
    data_dir: StrPath | None = None,
    encoding: str = "utf-8",
    device: str = "cpu",
    resume: bool = False,
    observer: Observer | None = None,
    **options: Any,
) -> Trained:
    """Train one criterion on each corpus. `options` are recipe keys, and overrule `config`."""
    recipe = load_recipe(Recipe(), config, corpora=corpora, **options)
    found = recipe_corpora(recipe, data_dir, encoding)
    run = Run(output, device=device, resume=resume)
    alphabet = Alphabet(make_folds())
    course = Course(
        recipe, [read_gold(corpus, alphabet, recipe) for corpus in found], alphabet, encoding
    )
    return course.teach(run, observer)


def recipe_corpora(recipe: Schedule, data_dir: StrPath | None, encoding: str) -> list[Corpus]:
    if not recipe.corpora:
        raise InputError("no corpora; name some with --corpora, or a recipe with --config")
    return find_corpora(recipe.corpora, data_dir, encoding=encoding)


def public_recipe(recipe: Schedule) -> dict[str, Any]:
    """The recipe as a model records it: without the user's folder names."""

    def public(value: Any) -> Any:
        if isinstance(value, tuple):
            return [public(item) for item in value]
        if not isinstance(value, str):
            return value
        path = Path(value).expanduser()
        return path.name if path.is_absolute() or path.exists() else value

    record = {k: public(v) for k, v in vars(recipe).items() if k not in ("corpora", "terms")}
    return {"corpora": [item.partition("=")[0] for item in recipe.corpora], **record}


class Course:
    """A new tagger with its vocabulary and its lessons. `more_text` adds characters and bigrams."""

    def __init__(
        self,
        recipe: Recipe,
        golds: Sequence[Gold],
        alphabet: Alphabet,
        encoding: str,
        more_text: Sequence[np.ndarray] = (),
    ) -> None:
        self.recipe, self.golds = recipe, golds
        torch.manual_seed(recipe.seed)
        flags = building.free_flags(0, len(golds))
        texts = [*(gold.text.traits[: gold.dev_start] for gold in golds), *more_text]
        characters, transformer = building.frequent_characters(texts), None
        if recipe.transformer is not None:
            from cws.tagging.transformer import CharacterTransformer

            transformer, characters = CharacterTransformer.load(
                recipe.transformer, recipe.transformer_layers, characters
            )
        word_lists = []
        if recipe.lexicon:
            word_lists += [
                building.outside_entries(s, alphabet, encoding) for s in recipe.word_lists
            ]
            word_lists += map(building.corpus_entries, golds, flags)
        bigrams = building.frequent_bigrams(texts, recipe.min_bigram_count)
        self.vocabulary = Vocabulary(alphabet, characters, bigrams, merge_entries(*word_lists))
        self.spec = self._describe(
            flags, transformer.encoder.description() if transformer else None
        )
        self.tagger = Tagger(self.spec, self.vocabulary.n_character_rows, len(bigrams), transformer)
        if recipe.character_vectors is not None:
            self._start_from_vectors(recipe.character_vectors)
        self.lessons = []
        for index, gold in enumerate(golds):
            tables = self.block_tables(index)
            features = extract_blocks(self.extractor(index), gold.text, gold.bounds, tables)
            self.lessons.append(make_lesson(gold, index, features))

    def block_tables(self, corpus: int) -> list[Table]:
        """The lexicon as each block of a corpus must see it."""
        gold = self.golds[corpus]
        rate = self.recipe.unknown_word_rate if len(gold.word_list.starts) else None
        flag = self.spec.criteria[corpus].own_flags
        return list(building.block_tables(gold, self.vocabulary.words, flag, rate))

    def extractor(self, index: int) -> Extractor:
        criterion = self.spec.criteria[index]
        return self.vocabulary.extractor(criterion.own_flags, criterion.other_flags)

    def teach(
        self, run: Run, observer: Observer | None, more_sources: Sequence[Source] = ()
    ) -> Trained:
        """The joint phase, then each criterion's private phase; then save the model."""
        recipe, lessons = self.recipe, self.lessons
        weight = recipe.adversary_weight if recipe.adversarial else 0.0
        learner = Learner(self.tagger, recipe, weight).to(run.device)
        sources = [
            *balanced_sources(lessons, recipe.epoch_characters, recipe.balance),
            *more_sources,
        ]
        stages = [learner.joint_stage(sources, lessons, recipe.transformer_learning_rate)]
        rate = _PRIVATE_RATE_FACTOR * recipe.learning_rate
        stages += [
            learner.private_stage(
                lesson, _PRIVATE_EPOCH_CHARACTERS, recipe.private_epochs, rate, _PRIVATE_PATIENCE
            )
            for lesson in lessons
            if recipe.private_epochs and len(lessons) > 1 and len(lesson.dev)
        ]
        run.depends_on(
            recipe, *(fingerprint for s in sources for fingerprint in s.examples.contents())
        )
        fit(learner, stages, run, seed=recipe.seed, observer=observer)
        spec = with_dev_scores(self.spec, self.tagger, lessons)
        to_stored(self.tagger, spec, self.vocabulary).save(run.folder)
        run.finish()
        return Trained(run.folder, {c.name: c.dev_f1 for c in spec.criteria}, {})

    def _describe(self, flags: Sequence[int], transformer: dict[str, Any] | None) -> Spec:
        recipe, names = self.recipe, [gold.name for gold in self.golds]
        shape = Shape(
            encoder=recipe.encoder,
            arch=recipe.arch,
            embedding_width=recipe.embedding_width,
            shared_width=recipe.shared_width if len(names) > 1 and not transformer else 0,
            private_width=recipe.private_width,
            transformer=transformer,
        )
        criteria = tuple(
            Criterion(
                name=gold.name,
                own_flags=flag,
                other_flags=sum(flags) - flag,
                n_characters=gold.n_training_characters,
            )
            for gold, flag in zip(self.golds, flags, strict=True)
        )
        return Spec(
            shape=shape,
            criteria=criteria,
            default_criterion="pku" if "pku" in names else names[0],
            terms=recipe.terms,
            recipe=public_recipe(recipe),
        )

    def _start_from_vectors(self, source: str) -> None:
        characters = [chr(code) for code in self.vocabulary.characters]
        vectors, found = load_vectors(source, characters, self.recipe.embedding_width)
        rows = self.tagger.embedding.characters.data[N_KINDS:]
        rows[torch.from_numpy(found)] = _PRETRAINED_SPREAD * torch.from_numpy(vectors[found])


def with_dev_scores(spec: Spec, tagger: Tagger, lessons: Sequence[Lesson]) -> Spec:
    scores = {lesson.name: word_f1(tagger, lesson.dev) for lesson in lessons if len(lesson.dev)}
    criteria = (dataclasses.replace(c, dev_f1=scores.get(c.name, c.dev_f1)) for c in spec.criteria)
    return dataclasses.replace(spec, criteria=tuple(criteria))
