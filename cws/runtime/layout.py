"""Turns one criterion's stored weights into the padded, tiled integers that the kernels read."""

import math

import numpy as np

from cws.features.extraction import CHANNEL_BITS, N_CHANNELS
from cws.jit.pointers import aligned
from cws.model.store import Arrays
from cws.model.tagger import StoredTagger
from cws.runtime.network import (
    ACTIVATION_BITS,
    GATE_TILE,
    TILE,
    Embeddings,
    Layer,
    Network,
)
from cws.runtime.viterbi import N_TAGS, Decoder, make_decoder

_MAX_WEIGHT_BITS = 12  # Leaves 32-bit sums room for pre-activations of up to 1,024.
_ABSENT = Layer(np.zeros(1, np.int16), np.zeros(1, np.int32), 0, 0)
_SIGMOID_HALVING = np.array([0.5, 0.5, 1.0, 0.5])  # Input, forget, cell and output gates.


def lay_out(model: StoredTagger, criterion: int) -> tuple[Network, Decoder]:
    shape, weights = model.spec.shape, model.weights
    encoders = ["encoders.shared."] * bool(shape.shared_width) + [f"encoders.private.{criterion}."]
    head, head_biases = (weights[f"heads.{criterion}.scores.{part}"] for part in ("weight", "bias"))
    embeddings = _embeddings(model, criterion)
    if shape.encoder == "window":
        scores = _folded_window(weights, encoders, head, head_biases, shape.embedding_width)
        network = Network(embeddings, _ABSENT, _ABSENT, 0, scores, 0)
    else:
        shared_blocks, private_blocks = [shape.shared_width] * 2, [shape.private_width] * 2
        shared = _ABSENT
        if shape.shared_width:
            shared = _bilstm(weights, encoders[0], shape.embedding_width, [], shape.shared_width)
        read = [] if shape.arch == "parallel" else shared_blocks
        private = _bilstm(weights, encoders[-1], shape.embedding_width, read, shape.private_width)
        if shape.arch == "stacked":
            head = np.pad(head, [(0, 0), (sum(shared_blocks), 0)])
        head = _pad(head, shared_blocks + private_blocks)
        scores = _layer(head, head_biases, N_TAGS, N_TAGS)
        network = Network(
            embeddings, shared, private, shared.width * bool(read), scores, head.shape[1]
        )
    transitions, first, last = (
        weights[f"heads.{criterion}.crf.{name}transitions"].astype(np.float64)
        for name in ("", "start_", "end_")
    )
    return network, make_decoder(
        transitions, first, last, 1 << ACTIVATION_BITS + scores.weight_bits
    )


def _folded_window(
    weights: Arrays, encoders: list[str], head: np.ndarray, head_biases: np.ndarray, width: int
) -> Layer:
    """The window layers and the head are all linear, so they are one matrix."""
    filters, biases = (
        np.concatenate([weights[f"{encoder}filters.0.{part}"] for encoder in encoders])
        for part in ("weight", "bias")
    )
    by_position = (head @ filters).reshape(N_TAGS, 3, width).swapaxes(0, 1).reshape(-1, width)
    matrix = np.pad(_paired(by_position, width), [(0, N_TAGS), (0, 0)])
    return _layer(matrix, np.pad(head @ biases + head_biases, (N_TAGS, 2 * N_TAGS)), TILE, TILE)


def _embeddings(model: StoredTagger, criterion: int) -> Embeddings:
    weights, width = model.weights, model.spec.shape.embedding_width
    characters, pattern_bits = (
        weights[f"embedding.{name}"] + weights.get(f"adaptations.{criterion}.{name}", 0)
        for name in ("characters", "patterns")
    )
    characters = _shaped(characters, model.vocabulary.n_character_rows, width)
    bigrams = _shaped(weights["bigrams.weight"], len(model.vocabulary.bigrams) + 1, width // 2)
    pattern_bits = pattern_bits.reshape(N_CHANNELS, CHANNEL_BITS, width)
    patterns = np.zeros((N_CHANNELS, 1, width), np.float32)
    for bit in range(CHANNEL_BITS):
        patterns = np.concatenate([patterns, patterns + pattern_bits[:, bit : bit + 1]], axis=1)
    characters, patterns = (
        aligned(np.rint(_paired(table, width) * (1 << ACTIVATION_BITS)), np.int16)
        for table in (characters, patterns)
    )
    step = round(float(weights["bigrams.step"][0]) * (1 << ACTIVATION_BITS))
    floor = 0 if model.spec.shape.encoder == "window" else np.iinfo(np.int16).min
    return Embeddings(
        characters, _pad(bigrams, [width // 2]), step, patterns, characters.shape[1], floor
    )


def _bilstm(
    weights: Arrays, encoder: str, input_width: int, state_blocks: list[int], hidden_width: int
) -> Layer:
    directions = []
    for suffix in ("l0", "l0_reverse"):
        from_inputs, from_hidden, bias, other_bias = (
            weights[f"{encoder}lstm.{part}_{suffix}"]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        columns = [
            _paired(from_inputs[:, :input_width], input_width),
            _pad(from_inputs[:, input_width:], state_blocks),
            _pad(from_hidden, [hidden_width]),
        ]
        rows = np.column_stack([*columns, bias + other_bias])
        gates = _pad(rows.T, [hidden_width] * 4).T.reshape(4, -1, TILE, rows.shape[1])
        # One tile holds all four gates of 16 units.
        directions.append(gates.swapaxes(0, 1) * _SIGMOID_HALVING[:, None, None])
    rows = np.concatenate(directions).reshape(-1, rows.shape[1])
    return _layer(rows[:, :-1], rows[:, -1], GATE_TILE, len(rows) // 4)


def _layer(matrix: np.ndarray, biases: np.ndarray, tile: int, width: int) -> Layer:
    """From an (outputs, inputs) matrix."""
    largest = max(float(np.abs(matrix).max()), 1.0)
    bits = min(_MAX_WEIGHT_BITS, math.floor(math.log2(np.iinfo(np.int16).max / largest)))
    tiles = matrix.reshape(-1, tile, matrix.shape[1] // 2, 2).swapaxes(1, 2)
    return Layer(
        aligned(np.rint(tiles * (1 << bits)), np.int16),
        aligned(np.rint(_shaped(biases, len(matrix)) * (1 << bits + ACTIVATION_BITS)), np.int32),
        bits,
        width,
    )


def _paired(array: np.ndarray, width: int) -> np.ndarray:
    """Pad the two halves of the last axis, and let their tiles alternate."""
    tiles = _pad(array, [width // 2] * 2).reshape(*array.shape[:-1], 2, -1, TILE)
    return tiles.swapaxes(-3, -2).reshape(*array.shape[:-1], -1)


def _pad(array: np.ndarray, blocks: list[int]) -> np.ndarray:
    """Pad each block of the last axis with zeros, to a multiple of TILE."""
    _shaped(array, *array.shape[:-1], sum(blocks))
    if not any(size % TILE for size in blocks):
        return array
    others = [(0, 0)] * (array.ndim - 1)
    parts = np.split(array, np.cumsum(blocks)[:-1], axis=-1)
    return np.concatenate([np.pad(p, [*others, (0, -p.shape[-1] % TILE)]) for p in parts], axis=-1)


def _shaped(array: np.ndarray, *shape: int) -> np.ndarray:
    # Kernels check no bounds, so weights that do not match the model's description stop here.
    if array.shape != shape:
        raise ValueError(f"an array has the shape {array.shape} in place of {shape}")
    return array
