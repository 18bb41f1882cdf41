"""Segments the text of gold corpora with a model, and scores the result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, tee

import cws
from cws.corpora.corpus import Corpus, data_folder, find_corpora
from cws.errors import InputError
from cws.files.reading import StrPath
from cws.scoring.counting import score_sentences
from cws.scoring.score import Score


def evaluate(
    model: StrPath = "base",
    corpora: Sequence[str] | None = None,
    *,
    criterion: str | None = None,
    split: str = "test",
    data_dir: StrPath | None = None,
    encoding: str = "utf-8",
) -> dict[str, Score]:
    """Score `model` on each corpus, under `criterion` or else the one named like the corpus.

    Without `corpora`, take those of the model's criteria that have `split` in the data folder.
    """
    criteria = cws.Segmenter(criterion=criterion, model=model).criteria
    if corpora is None:
        folder = data_folder(data_dir)
        present = [name for name in criteria if (folder / name / f"{split}.txt").is_file()]
        # With none present, looking for all of them gives the error that says how to get them.
        corpora = present or criteria
    found = find_corpora(corpora, data_dir, split=split, encoding=encoding)
    for corpus in found:
        if criterion is None and corpus.name not in criteria:
            raise InputError(
                f"model {model} has no criterion {corpus.name}; "
                f"choose one for that corpus with --criterion: {', '.join(criteria)}"
            )
    return {
        corpus.name: evaluate_corpus(
            cws.Segmenter(criterion=criterion or corpus.name, model=model).cut_many, corpus, split
        )
        for corpus in found
    }


def evaluate_corpus(
    cut_many: Callable[[Iterable[str]], Iterable[list[str]]], corpus: Corpus, split: str = "test"
) -> Score:
    """Score any segmenter on the lines of `split` with their spaces removed."""
    gold, to_segment = tee(corpus.sentences(split))
    score = score_sentences(gold, cut_many(map("".join, to_segment)), _vocabulary(corpus))
    return replace(score, name=corpus.name)


def _vocabulary(corpus: Corpus) -> set[str] | None:
    if corpus.words is not None:
        return set(corpus.word_list())
    if corpus.train is not None:
        return set(chain.from_iterable(corpus.sentences("train")))
    return None
