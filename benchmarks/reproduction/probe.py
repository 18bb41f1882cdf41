"""How well a fresh classifier can tell the criterion from a model's frozen shared states."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cws.corpora.corpus import Corpus
from cws.features.extraction import extract
from cws.model.tagger import StoredTagger
from cws.tagging.examples import batches_of, clauses_of
from cws.tagging.recipe import Schedule
from cws.tagging.storing import to_tagger
from cws.tagging.texts import read_gold

_N_CLAUSES = 2000
_MAX_LENGTH = 40


@torch.inference_mode()
def criterion_accuracy(model: StoredTagger, corpora: Sequence[Corpus]) -> float:
    """Five-fold accuracy on the mean states of equally many training clauses from each corpus."""
    tagger, rng, groups = to_tagger(model), np.random.default_rng(0), []
    schedule = Schedule(max_characters=model.spec.recipe["max_characters"])
    for index, corpus in enumerate(corpora):
        text = read_gold(corpus, model.vocabulary.alphabet, schedule).text
        features = extract(model.extractor(index), text.traits, text.gaps)
        starts, lengths = clauses_of(text.gaps, _MAX_LENGTH)
        taken = rng.permutation(len(starts))[:_N_CLAUSES]
        pooled = [
            tagger.encode(batch.inputs(features, tagger.device), index).shared.mean(1)
            for batch in batches_of(starts[taken], lengths[taken], 4096)
        ]
        groups.append(rng.permutation(torch.cat(pooled).numpy()))
    n_each = min(map(len, groups))
    vectors = np.concatenate([group[:n_each] for group in groups])
    classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
    return float(cross_val_score(classifier, vectors, np.arange(len(groups)).repeat(n_each)).mean())
