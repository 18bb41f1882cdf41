"""cws discover"""

from pathlib import Path

import click

from cws.cli import options
from cws.cli.notice import compile_notice


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.INPUT_FILE)
@options.criterion
@options.model
@click.option("--output", type=options.OUTPUT_FILE, help="Write here, not to standard output.")
@click.option("--top", type=click.IntRange(min=1), help="List only the best so many.")
@options.encoding
def discover(
    files: tuple[Path, ...],
    criterion: str | None,
    model: str,
    output: Path | None,
    top: int | None,
    encoding: str,
) -> None:
    """Find the words in raw text that a model lacks.

    Lists them best first, each with its count and its score, ready for --soft-dict.
    """
    from cws import discovery
    from cws.files.writing import atomic_file

    options.require_other_file(output, files)
    with compile_notice():
        found = discovery.discover(files, criterion=criterion, model=model, encoding=encoding)
    listing = "".join(f"{word}\t{count}\t{score:.2f}\n" for word, count, score in found[:top])
    if encoding.lower() != "utf-8":
        listing = f"\ufeff{listing}"  # The mark overrules that --encoding when the list is loaded.
    if output is None:
        click.echo(listing.encode(), nl=False)
        return
    with atomic_file(output) as stream:
        stream.write(listing.encode())
