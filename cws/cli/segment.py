"""cws segment"""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from cws.cli import options
from cws.cli.notice import compile_notice

_STDIN = "-"
_BYTES_WORTH_A_BAR = 5_000_000


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@options.criterion
@options.model
@click.option("--output", type=options.OUTPUT_FILE, help="Write here, not to standard output.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "jsonl"], case_sensitive=False),
    default="text",
    show_default=True,
    help="jsonl gives each word's offsets too.",
)
@click.option("--delimiter", default=" ", help="What separates words in text.  [default: a space]")
@click.option("--user-dict", multiple=True, type=options.INPUT_FILE, help="Words to keep whole.")
@click.option("--soft-dict", multiple=True, type=options.INPUT_FILE, help="Words to consider.")
@click.option("--search", is_flag=True, help="Add the known words inside long words.")
@options.encoding
@click.option("--dict-encoding", help="Encoding of dictionaries.  [default: that of --encoding]")
@click.option("--jobs", type=click.IntRange(1, 256), default=1, show_default=True, help="Threads.")
def segment(
    files: tuple[str, ...],
    criterion: str | None,
    model: str,
    output: Path | None,
    output_format: str,
    delimiter: str,
    user_dict: tuple[Path, ...],
    soft_dict: tuple[Path, ...],
    search: bool,
    encoding: str,
    dict_encoding: str | None,
    jobs: int,
) -> None:
    """Split text into words, a line out for each line in.

    Reads FILES, or standard input if there are none. Writes UTF-8.
    """
    from cws.files.writing import atomic_file
    from cws.segmenter import Segmenter

    with compile_notice():
        segmenter = Segmenter(criterion, model)
        for path in user_dict:
            segmenter.load_user_dict(path, encoding=dict_encoding or encoding)
        for path in soft_dict:
            segmenter.load_user_dict(path, soft=True, encoding=dict_encoding or encoding)
        blocks = _read(
            files or [_STDIN], encoding, may_show_bar=bool(output) or not sys.stdout.isatty()
        )
        separator = delimiter if output_format == "text" else None
        results = segmenter.render(blocks, delimiter=separator, search=search, jobs=jobs)
    gc.freeze()  # What start-up made lasts, and scanning it at exit only takes time.
    with atomic_file(output) if output else nullcontext(sys.stdout.buffer) as out:
        for rendered in results:
            out.write(rendered)
            out.flush()


def _read(files: Sequence[str], encoding: str, *, may_show_bar: bool) -> Iterator[str]:
    sizes = {name: Path(name).stat().st_size for name in files if name != _STDIN}
    if not (may_show_bar and sys.stderr.isatty() and sum(sizes.values()) >= _BYTES_WORTH_A_BAR):
        for name in files:
            yield from (block for block, _ in _read_file(name, encoding))
        return

    from cws.cli.display import progress_bar

    with progress_bar() as bar:
        task = bar.add_task("", total=sum(sizes.get(name, 0) for name in files))
        n_done = 0
        for name in files:
            for block, position in _read_file(name, encoding):
                bar.update(task, description=name, completed=n_done + position)
                yield block
            n_done += sizes.get(name, 0)


def _read_file(name: str, encoding: str) -> Iterator[tuple[str, int]]:
    """Each block, and how many bytes of the file have been read, where that can be told."""
    from cws.files.reading import decode_blocks

    is_stdin = name == _STDIN
    with nullcontext(sys.stdin.buffer) if is_stdin else Path(name).open("rb") as stream:
        for block in decode_blocks(stream, "standard input" if is_stdin else name, encoding):
            yield block, stream.tell() if not is_stdin and stream.seekable() else 0
