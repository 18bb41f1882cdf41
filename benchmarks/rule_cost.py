"""What the rules for numbers, foreign words and addresses cost in F1 on corpus text.

Run `python -m benchmarks.rule_cost`. Both columns come from the torch network.
"""

import dataclasses
from pathlib import Path
from statistics import fmean

import click
import numpy as np

from cws.cli import options
from cws.corpora.corpus import Corpus, find_corpora
from cws.features.extraction import extract
from cws.model.tagger import StoredTagger
from cws.tagging.examples import Examples
from cws.tagging.prediction import word_f1
from cws.tagging.recipe import Schedule
from cws.tagging.storing import to_tagger
from cws.tagging.texts import read_gold
from cws.text.gaps import CLAUSE, OPEN


@click.command()
@click.option("--corpora", default="pku,msr,as,cityu,ctb,sxu", callback=options.comma_separated)
@click.option("--split", type=click.Choice(["test", "dev"]), default="test")
@options.model
@options.data_dir
def main(corpora: list[str], split: str, model: str, data_dir: Path | None) -> None:
    stored = StoredTagger.load(model)
    tagger, costs = to_tagger(stored), []
    for corpus in find_corpora(corpora, data_dir, split=split):
        whole = Corpus(corpus.name, train=getattr(corpus, split))
        gold = read_gold(whole, stored.vocabulary.alphabet, Schedule())
        index, text = stored.spec.index(corpus.name), gold.text
        features = extract(stored.extractor(index), text.traits, text.gaps)
        ruled = Examples(index, features, text.gaps, gold.cuts)
        free = dataclasses.replace(ruled, gaps=np.where(text.gaps < CLAUSE, OPEN, text.gaps))
        with_rules, without = (100 * word_f1(tagger, examples) for examples in (ruled, free))
        click.echo(f"{corpus.name}: {with_rules:.2f} with the rules, {without:.2f} without")
        costs.append(without - with_rules)
    click.echo(f"mean cost: {fmean(costs):.2f}")


if __name__ == "__main__":
    main()
