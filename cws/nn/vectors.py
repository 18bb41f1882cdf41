"""Pretrained vectors to start an embedding table from."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cws.errors import InputError
from cws.files.reading import read_lines

_FILE_SUFFIXES = (".txt", ".vec", ".bin", ".gz")


def load_vectors(source: str, tokens: Sequence[str], width: int) -> tuple[np.ndarray, np.ndarray]:
    """A float32 row for each token, and a mask of the tokens that `source` knows.

    `source` is a word2vec or GloVe text file, or a Hugging Face model's name or folder. Wider
    vectors are reduced to their principal components, and narrower ones padded with zeros. The
    known rows have a standard deviation of one overall; the other rows are zero.
    """
    known = (_read_text_file if _is_file(source) else _read_model_table)(source, tokens)
    found = np.array([token in known for token in tokens], dtype=bool)
    if not found.any():
        raise InputError(f"{source} has no vector for any token; choose vectors in this language")
    rows = np.stack([known[token] for token in tokens if token in known])
    if rows.shape[1] > width:
        rows = _principal_components(rows, width)
    matrix = np.zeros((len(tokens), width), np.float32)
    matrix[found, : rows.shape[1]] = rows
    return matrix / (matrix[found].std() or np.float32(1)), found


def list_tokens(source: str, limit: int) -> list[str]:
    """The first tokens of `source`, which by custom are its most frequent."""
    if _is_file(source):
        entries = (line.split(maxsplit=1) for line in read_lines(source, None))
        return list(itertools.islice((entry[0] for entry in entries if entry), limit))
    from cws.nn.transformer import load_tokenizer

    tokenizer = load_tokenizer(source)
    return [tokenizer.decode([index]).strip() for index in range(min(limit, len(tokenizer)))]


def _is_file(source: str) -> bool:
    path = Path(source)
    return not path.is_dir() and (path.exists() or path.suffix in _FILE_SUFFIXES)


def _principal_components(rows: np.ndarray, width: int) -> np.ndarray:
    centred = rows - rows.mean(0)
    _, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    return centred @ axes[:, ::-1][:, :width].astype(np.float32)


def _read_text_file(path: str, tokens: Sequence[str]) -> dict[str, np.ndarray]:
    """Only the wanted lines are parsed. A token in another letter case stands in for a lost one."""
    wanted = set(tokens)
    exact: dict[str, np.ndarray] = {}
    recased: dict[str, np.ndarray] = {}
    n_values = 0
    for number, line in enumerate(read_lines(path, None), 1):
        line = line.replace("\t", " ").strip(" ")
        if not line:
            continue
        if not n_values:
            fields = [field for field in line.split(" ") if field]
            is_word2vec_header = len(fields) == 2 and all(map(str.isdecimal, fields))
            n_values = int(fields[1]) if is_word2vec_header else len(fields) - 1
            if is_word2vec_header:
                continue
            _parse(line.partition(" ")[2].split(), n_values, path, number)
        token, _, rest = line.partition(" ")
        key, table = (token, exact) if token in wanted else (token.lower(), recased)
        if key in wanted and key not in table:
            values = rest.split()
            # GloVe has a few entries with spaces in them, such as ". . .".
            if len(values) <= n_values or _is_number(values[0]):
                table[key] = _parse(values, n_values, path, number)
    return recased | exact


def _parse(values: list[str], n_values: int, path: str, number: int) -> np.ndarray:
    if values and len(values) == n_values and all(map(_is_number, values)):
        return np.array(values, np.float32)
    raise InputError(
        f"{path}, line {number}: expected a token and {n_values or 'its'} numbers, separated by "
        "spaces; give vectors in the word2vec or GloVe text format"
    )


def _is_number(text: str) -> bool:
    try:
        return abs(float(text)) < 1e30
    except ValueError:
        return False


def _read_model_table(name: str, tokens: Sequence[str]) -> dict[str, np.ndarray]:
    """A token that the model cuts into pieces gets their mean."""
    from cws.nn.transformer import PretrainedTransformer, load_tokenizer

    tokenizer = load_tokenizer(name)
    model = PretrainedTransformer.load(name, n_layers=0).model
    table = model.get_input_embeddings().weight.detach().numpy()
    pieces = tokenizer(list(tokens), add_special_tokens=False)["input_ids"] if tokens else []
    return {
        token: table[ids].mean(0)
        for token, ids in zip(tokens, pieces, strict=True)
        if ids and tokenizer.unk_token_id not in ids
    }
