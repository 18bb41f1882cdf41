"""Labelled examples, and the folders of train, dev, test and unlabeled files that hold them."""

import os
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from cws.classify.rows import DEFAULT_LAYOUT, TABLE_SUFFIXES, Layout, read_rows
from cws.classify.tokens import tokenize
from cws.errors import InputError
from cws.files.reading import StrPath
from cws.model.store import METADATA_FILE, WEIGHTS_FILE
from cws.training.run import CHECKPOINT_FILE

MAX_LABELS = 1000

Texts = tuple[str, ...]
"""A text alone, a pair of texts, or a target and a text."""

_SUFFIXES = (*TABLE_SUFFIXES, ".txt")
_SPLITS = {
    "train": ("train",),
    "dev": ("dev", "valid", "validation", "val"),
    "test": ("test",),
    "unlabeled": ("unlabeled", "unlabelled"),
}


class Example(NamedTuple):
    texts: Texts
    label: str


@dataclass(frozen=True)
class Task:
    name: str
    train: Sequence[Example]
    dev: Sequence[Example] = ()
    unlabeled: Sequence[Texts] = ()

    def __post_init__(self) -> None:
        vars(self).update(
            train=as_examples(self.train),
            dev=as_examples(self.dev),
            unlabeled=list(map(_as_texts, self.unlabeled)),
        )

    def labels(self) -> list[str]:
        """Sorted. Labels with the same `label_key` are one, spelt the commonest way."""
        spellings: dict[str, str] = {}
        for label, _ in Counter(example.label for example in self.train).most_common():
            spellings.setdefault(label_key(label), label)
        labels = [spellings[key] for key in sorted(spellings)]
        if len(labels) < 2:
            found = f"only the label {labels[0]!r}" if labels else "no examples"
            raise InputError(f"task {self.name!r} has {found}; train on two classes or more")
        if len(labels) > MAX_LABELS:
            raise InputError(
                f"task {self.name!r} has {len(labels):,} labels, and the limit is {MAX_LABELS:,}; "
                "check that the label column holds classes"
            )
        return labels

    def with_dev(self) -> "Task":
        """Without dev examples, set a tenth of each class aside, whatever the order of the rows."""
        if self.dev:
            return self
        by_label = defaultdict(list)
        for example in sorted(self.train, key=_shuffling_key):
            by_label[label_key(example.label)].append(example)
        groups = [by_label[label] for label in sorted(by_label)]
        return replace(
            self,
            train=[example for group in groups for example in group[len(group) // 10 :]],
            dev=[example for group in groups for example in group[: len(group) // 10]],
        )


def as_examples(rows: Iterable[tuple[str | Texts, object]]) -> list[Example]:
    """A single text may come bare, and a label as a number."""
    return [Example(_as_texts(texts), _as_label(label)) for texts, label in rows]


def _as_label(given: object) -> str:
    if given is None or given != given or not str(given).strip():  # NaN differs from itself.
        raise InputError(
            f"an example has the label {given!r}; fill it in, or leave the example out"
        )
    return str(given)


def _as_texts(given: str | Texts) -> Texts:
    texts = tuple(given) if isinstance(given, tuple | list) else (given,)
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"cannot read {given!r:.60}; give a string, or a pair of strings")
    return texts


def _shuffling_key(example: Example) -> int:
    return zlib.crc32(ascii(list(map(tokenize, example.texts))).encode())


def label_key(label: str) -> str:
    """The same for labels that differ in case, width, a final stop or comma, or as 1 from 1.0."""
    folded = unicodedata.normalize("NFKC", label).casefold().strip()
    return re.sub(r"^([+-]?\d+)\.0+$", r"\1", folded.rstrip(".。,;") or folded)


def label_indices(examples: Iterable[Example], labels: Sequence[str]) -> list[int]:
    """Each example's place in `labels`, or -1."""
    index = {label_key(label): position for position, label in enumerate(labels)}
    return [index.get(label_key(example.label), -1) for example in examples]


def find_tasks(paths: StrPath | Iterable[StrPath], split: str) -> dict[str, Path]:
    """Name each path: a task's folder, a single file, or a folder of tasks' folders."""
    found: dict[str, Path] = {}
    for given in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        members = [given]
        if given.is_dir() and not find_split(given, split):
            inside = [p for p in sorted(given.iterdir()) if _may_be_task(p)]
            if any(find_split(member, split) for member in inside):
                members = inside
        for path in members:
            name = _task_name(path)
            if name in found:
                raise InputError(f"{found[name]} and {path} are both task {name!r}; rename one")
            found[name] = path
    return found


def _may_be_task(path: Path) -> bool:
    """Hidden folders, empty ones and models may lie among the tasks."""
    if not path.is_dir() or path.name[0] in "._":
        return False
    return any(p.name not in (METADATA_FILE, WEIGHTS_FILE, CHECKPOINT_FILE) for p in path.iterdir())


def find_split(folder: Path, split: str) -> Path | None:
    files = [
        path
        for path in sorted(folder.iterdir())
        if path.stem.lower() in _SPLITS[split] and path.suffix.lower() in _SUFFIXES
    ]
    # A .txt file beside a table is the raw data or a note.
    files = [path for path in files if path.suffix.lower() in TABLE_SUFFIXES] or files
    if len(files) > 1:
        raise InputError(f"{folder} has both {files[0].name} and {files[1].name}; keep one")
    return files[0] if files else None


def read_split(
    path: StrPath, split: str, columns: Texts | None = None, layout: Layout = DEFAULT_LAYOUT
) -> list[Example]:
    """Read a file, or a folder's `split`. By default `columns` are text and, if present, text2."""
    file = find_split(Path(path), split) if Path(path).is_dir() else Path(path)
    if file is None:
        raise InputError(
            f"{path} has no {split}.tsv, {split}.csv or {split}.jsonl; add one, or name the files"
        )
    required = columns or ("text", "text2")[: 1 + ("text2" in layout.columns)]
    examples: list[Example] = []
    task_names = set()
    for place, cells in read_rows(file, (*required, "label"), layout):
        present = columns or tuple(column for column in ("text", "text2") if column in cells)
        if examples and len(present) != len(examples[0].texts):
            raise InputError(f"{place}: only some rows have 'text2'; give it in all or in none")
        if all(cells[c].strip().casefold() == layout.heading(c) for c in ("text", "label")):
            continue  # The header again, where two files were joined.
        task_names.add(cells.get("task", "").strip().casefold())
        if "target" not in required and len(task_names - {""}) > 1:
            raise InputError(
                f"{place}: the column 'task' names a second task; "
                "give each task a file of its own, or rename the column"
            )
        label = " ".join(cells["label"].split())
        examples.append(Example(tuple(cells[column].strip() for column in present), label))
    if not examples:
        raise InputError(f"{file} has no examples; add rows with a text and a label")
    return examples


def read_task(path: StrPath, columns: Texts | None = None, layout: Layout = DEFAULT_LAYOUT) -> Task:
    """A task's folder, or a file of training examples."""
    path = Path(path)
    task = Task(_task_name(path), read_split(path, "train", columns, layout))
    if not path.is_dir():
        return task
    columns = columns or ("text", "text2")[: len(task.train[0].texts)]
    if find_split(path, "dev"):
        task = replace(task, dev=read_split(path, "dev", columns, layout))
    if file := find_split(path, "unlabeled"):
        rows = read_rows(file, columns, layout)
        texts = [tuple(row.cells[column].strip() for column in columns) for row in rows]
        task = replace(task, unlabeled=list(filter(any, texts)))
    return task


def _task_name(path: Path) -> str:
    whole = Path(os.path.normpath(path.absolute()))
    if whole.is_dir():
        return whole.name
    is_split = any(whole.stem.lower() in names for names in _SPLITS.values())
    return whole.parent.name if is_split else whole.stem


def read_examples(
    source: StrPath | Iterable[Example], split: str, columns: Texts, layout: Layout
) -> list[Example]:
    """Examples given as they are, or as `read_split` takes them."""
    if isinstance(source, str | os.PathLike):
        return read_split(source, split, columns, layout)
    return as_examples(source)
