"""cws compare and cws info"""

import json
import sys

import click

from cws.cli import options
from cws.cli.notice import compile_notice

_ARCHITECTURES = {"parallel": "parallel", "stacked": "stacked", "skip": "skip-layer"}


@click.command()
@click.argument("text")
@options.model
def compare(text: str, model: str) -> None:
    """Show one text under every criterion.

    Words that not all criteria agree on stand in brackets.
    """
    from cws.segmenter import Segmenter

    # Arguments are UTF-8 even where the locale says ASCII.
    text = text.encode(errors="surrogateescape").decode(errors="replace")
    with compile_notice():
        names = Segmenter(model=model).criteria
        tokens = {name: Segmenter(name, model).tokenize(text) for name in names}
    agreed = set.intersection(*map(set, tokens.values()))
    for name, own in tokens.items():
        shown = (
            _printable(token.word)
            if token in agreed
            else click.style(f"[{_printable(token.word)}]", fg="yellow")
            for token in own
        )
        line = f"{name:<{max(map(len, names))}}  {' '.join(shown)}"
        click.echo(line if sys.stdout.isatty() else click.unstyle(line).encode())


@click.command()
@options.model
@options.as_json
def info(model: str, as_json: bool) -> None:
    """Describe a model: criteria, architecture, training data and terms."""
    from cws.model.tagger import StoredTagger, find_model

    spec, folder = StoredTagger.load(model).spec, find_model(model)
    if as_json:
        click.echo(json.dumps(spec.to_json(), indent=1))
        return
    shape, recipe = spec.shape, spec.recipe
    layer = "BiLSTM" if shape.encoder == "lstm" else "three-character window"
    architecture = f"{layer} of {shape.private_width} and a CRF"
    if shape.transformer or shape.shared_width:
        shared = recipe["transformer"] if shape.transformer else f"{layer} of {shape.shared_width}"
        architecture = f"{_ARCHITECTURES[shape.arch]}: shared {shared}, private {architecture}"
        architecture += ", trained with the adversary" * recipe.get("adversarial", False)
    size = sum(path.stat().st_size for path in folder.glob("*.safetensors"))
    facts = {
        "Model": f"{folder} ({size / 1e6:.1f} MB)",
        "Architecture": architecture,
        "Word lists": ", ".join(recipe.get("word_lists", [])) or "none from outside the corpora",
        "Default": spec.default_criterion,
        "Terms": spec.terms or "those of its training data",
    }
    lines = [f"{label:<13} {value}" for label, value in facts.items()]
    width = max(len("Criterion"), *map(len, spec.names))
    lines += ["", f"{'Criterion':<{width}}  Training characters  Dev F1"]
    for criterion in spec.criteria:
        score = "-" if criterion.dev_f1 is None else f"{100 * criterion.dev_f1:.2f}"
        lines.append(f"{criterion.name:<{width}}  {criterion.n_characters:>19,}  {score:>6}")
    click.echo("\n".join(map(_printable, lines)).encode(errors="surrogateescape"))


def _printable(text: str) -> str:
    """Control characters as escapes, so that text cannot steer the terminal."""
    return "".join(ascii(c)[1:-1] if c < " " or "\x7f" <= c <= "\x9f" else c for c in text)
