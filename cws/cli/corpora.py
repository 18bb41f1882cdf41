"""`cws corpora list`, `download` and `import`."""

from pathlib import Path

import click

from cws.cli import options


@click.group()
def corpora() -> None:
    """List, download and import segmented corpora."""


@corpora.command("list")
@options.data_dir
def list_corpora(data_dir: Path | None) -> None:
    """Show the catalogue and what the data folder holds."""
    from cws.corpora.catalogue import CATALOGUE
    from cws.corpora.corpus import data_folder, installed_corpora

    installed = {name: " ".join(parts) for name, parts in installed_corpora(data_dir).items()}
    rows = [("name", "installed", "source", "script", "description")]
    for name, entry in CATALOGUE.items():
        source = "download" if entry.files else "import"
        rows.append((name, installed.pop(name, "-"), source, entry.script, entry.description))
    rows += [(name, parts, "yours", "", "") for name, parts in installed.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    click.echo(f"Data folder: {data_folder(data_dir)}\n")
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


@corpora.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--yes", "-y", is_flag=True, help="Accept the terms without being asked.")
@click.option("--mirror", metavar="URL", help="Use this in place of raw.githubusercontent.com.")
@options.data_dir
def download(names: tuple[str, ...], yes: bool, mirror: str | None, data_dir: Path | None) -> None:
    """Fetch corpora, or `scorer` for the official script.

    Files that the data folder already has are kept.
    """
    from cws.corpora.download import look_up, missing_files

    wanted = []
    for name, entry in look_up(" ".join(names).replace(",", " ").split()).items():
        if missing_files(name, data_dir):
            wanted.append(name)
            click.echo(f"{name}: {entry.description}\n  Terms: {entry.terms}", err=True)
        else:
            click.echo(f"{name} is already in the data folder", err=True)
    if wanted and not yes and not _consents():
        raise click.ClickException("the terms were not accepted; answer y, or pass --yes")
    for name in wanted:
        for path in _download_with_progress(name, data_dir, mirror):
            click.echo(path)


def _download_with_progress(name: str, data_dir: Path | None, mirror: str | None) -> list[Path]:
    from cws.cli.display import progress_bar
    from cws.corpora.download import download

    with progress_bar() as bar:
        task = bar.add_task(name, total=None)

        def show(file: str, n_bytes: int, size: int | None) -> None:
            bar.update(task, description=file, completed=n_bytes, total=size)

        return download(name, data_dir, mirror=mirror, observer=show)


def _consents() -> bool:
    try:
        return click.confirm("Accept these terms and download?", err=True)
    except click.Abort:  # A script has nobody to answer.
        click.echo(err=True)
        return False


@corpora.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--name", help="Name the corpus, or pick one of several.  [default: from PATH]")
@click.option(
    "--split",
    type=click.Choice(["train", "dev", "test", "words"]),
    help="What a single file is.  [default: from its name, else train]",
)
@click.option(
    "--format",
    type=click.Choice(["plain", "tagged", "conll", "column"]),
    help="Layout of the text.  [default: from each file's first lines]",
)
@click.option("--force", is_flag=True, help="Replace files that the corpus already has.")
@options.encoding
@options.data_dir
def import_(
    path: Path,
    name: str | None,
    split: str | None,
    format: str | None,
    force: bool,
    encoding: str,
    data_dir: Path | None,
) -> None:
    """Add a file, folder or archive to the data folder.

    PATH holds plain segmented text, word/TAG text, CoNLL-U, or a SIGHAN or NLPCC release.
    """
    from cws.corpora.importing import import_corpora

    written = import_corpora(
        path, data_dir, name=name, split=split, format=format, encoding=encoding, force=force
    )
    for file in written:
        click.echo(file)
