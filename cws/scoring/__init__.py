"""Word precision, recall and F1, as the SIGHAN bakeoffs define them."""

from cws.scoring.counting import score_files, score_sentences
from cws.scoring.evaluate import evaluate, evaluate_corpus
from cws.scoring.official import run_official_script
from cws.scoring.score import Counts, Mistake, Score

__all__ = [
    "Counts",
    "Mistake",
    "Score",
    "evaluate",
    "evaluate_corpus",
    "run_official_script",
    "score_files",
    "score_sentences",
]
