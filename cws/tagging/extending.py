"""Gives a stored model new criteria, words and characters, without changing what it did before."""

import dataclasses
import re
from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from cws.features.lexicon import CORPUS_FLAGS
from cws.features.table import VALUE_MASK, merge_entries
from cws.features.vocabulary import Vocabulary
from cws.model.spec import Criterion
from cws.model.store import Arrays
from cws.model.tagger import StoredTagger
from cws.tagging import vocabulary as building
from cws.tagging.texts import Gold

_PRIVATE_NAME = re.compile(r"(encoders\.private|heads|adaptations)\.(\d+)\.(.+)")


def with_vocabulary_of(
    model: StoredTagger, golds: Sequence[Gold]
) -> tuple[StoredTagger, list[int]]:
    """The model with the corpora's characters and words, and each corpus's new lexicon flag."""
    old = model.vocabulary
    in_use = reduce(or_, (c.own_flags | c.other_flags for c in model.spec.criteria))
    flags = building.free_flags(in_use, len(golds))
    entries = old.words & ~(sum(CORPUS_FLAGS) & ~in_use)
    parts = [entries[entries & VALUE_MASK != 0]]
    for gold, flag in zip(golds, flags, strict=True) if model.spec.recipe["lexicon"] else ():
        parts.append(building.corpus_entries(gold, flag))
        if gold.name in model.spec.names:
            former = model.spec.criteria[model.spec.index(gold.name)]
            parts.append(entries[entries & former.own_flags != 0] | flag)

    seen = building.frequent_characters([gold.text.traits[: gold.dev_start] for gold in golds])
    added = np.setdiff1d(seen, old.characters)
    # A new character starts as a copy of the row that stood for it, so nothing else changes.
    rows = np.append(np.arange(old.n_character_rows), old.character_rows[added])
    weights = {
        name: array[rows] if name.endswith((".characters", ".token_ids")) else array
        for name, array in model.weights.items()
    }
    characters = np.append(old.characters, added)
    vocabulary = Vocabulary(old.alphabet, characters, old.bigrams, merge_entries(*parts))
    return StoredTagger(model.spec, vocabulary, weights), flags


def with_criteria(model: StoredTagger, criteria: Sequence[tuple[Criterion, int]]) -> StoredTagger:
    """The model with exactly these criteria, each with the private weights of an old one."""
    weights: Arrays = {}
    for name, array in model.weights.items():
        match = _PRIVATE_NAME.fullmatch(name)
        if match is None:
            weights[name] = array
            continue
        for index, (_, parent) in enumerate(criteria):
            if parent == int(match[2]):
                weights[f"{match[1]}.{index}.{match[3]}"] = array
    for index, (criterion, _) in enumerate(criteria):
        for part in ("characters", "patterns") if criterion.is_adapted else ():
            blank = np.zeros_like(weights[f"embedding.{part}"])
            weights.setdefault(f"adaptations.{index}.{part}", blank)
    spec = dataclasses.replace(model.spec, criteria=tuple(criterion for criterion, _ in criteria))
    return StoredTagger(spec, model.vocabulary, weights)
