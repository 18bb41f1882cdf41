"""Plots test F1 against the number of labelled sentences: transfer beside training from scratch.

Run `python -m benchmarks.learning_curve --plot docs/learning-curve.png`.
"""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
from matplotlib.figure import Figure

from cws import Segmenter
from cws.cli import options
from cws.corpora.corpus import Corpus, find_corpora
from cws.scoring import evaluate_corpus
from cws.tagging.training import train
from cws.tagging.transferring import transfer

SIZES = (50, 100, 200, 500, 1000, 2000)
_SCRATCH_EPOCHS = 10  # As many as transfer takes.


def measure(corpus: Corpus, n_sentences: int, model: str) -> tuple[float, float]:
    """F1 by transfer and from scratch. Each holds out its own dev split, as a user's run would."""
    sentences = [" ".join(words) + "\n" for words in corpus.sentences("train")]
    random.Random(0).shuffle(sentences)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "train.txt").write_text("".join(sentences[:n_sentences]), encoding="utf-8")
        item = [f"target={folder}"]
        adapted = transfer(item, source=model, output=folder / "adapted").folder
        scratch = train(item, epochs=_SCRATCH_EPOCHS, output=folder / "scratch").folder
        by_transfer, from_scratch = (
            100 * evaluate_corpus(Segmenter("target", path).cut_many, corpus).f1
            for path in (adapted, scratch)
        )
    return by_transfer, from_scratch


@click.command()
@click.option("--corpora", default="zx,medforum", callback=options.comma_separated)
@click.option("--plot", type=options.OUTPUT_FILE, required=True)
@options.model
@options.data_dir
def main(corpora: Sequence[str], plot: Path, model: str, data_dir: Path | None) -> None:
    figure = Figure(figsize=(4 * len(corpora), 3.2), layout="constrained")
    panels = figure.subplots(ncols=len(corpora), squeeze=False)[0]
    for corpus, axes in zip(find_corpora(corpora, data_dir), panels, strict=True):
        curves = zip(*(measure(corpus, size, model) for size in SIZES), strict=True)
        for label, scores in zip(("cws transfer", "cws train"), curves, strict=True):
            click.echo(f"{corpus.name}, {label}: {', '.join(f'{score:.2f}' for score in scores)}")
            axes.plot(SIZES, scores, marker="o", label=label)
        axes.set(title=corpus.name, xscale="log", xlabel="Labelled sentences", ylabel="Test F1")
        axes.set_xticks(SIZES, map(str, SIZES))
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    main()
