"""Turns one criterion's stored weights into the padded, tiled integers that the kernels read."""

import math

import numpy as np

from cws.features.extraction import CHANNEL_BITS, N_CHANNELS
from cws.jit.pointers import aligned
from cws.model.tagger import StoredTagger
from cws.runtime.network import (
    ACTIVATION_BITS,
    GATE_TILE,
    TILE,
    WINDOW_TILE,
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
    input_blocks = [shape.embedding_width // 2] * 2
    head = weights[f"heads.{criterion}.scores.weight"]
    shared = private = window = _ABSENT
    n_shared_inputs = 0
    if shape.encoder == "window":
        filters, biases = (
            np.concatenate([weights[f"{encoder}filters.0.{part}"] for encoder in encoders])
            for part in ("weight", "bias")
        )
        filters = _pad(_pad(filters, input_blocks * 3).T, [len(filters)], WINDOW_TILE).T
        window = _layer(
            filters, _pad(biases, [len(biases)], WINDOW_TILE), WINDOW_TILE, len(filters)
        )
        head = _pad(head, [len(biases)], WINDOW_TILE)
    else:
        shared_blocks, private_blocks = [shape.shared_width] * 2, [shape.private_width] * 2
        if shape.shared_width:
            shared = _bilstm(weights, encoders[0], input_blocks, shape.shared_width)
        if shape.arch != "parallel":
            input_blocks, n_shared_inputs = input_blocks + shared_blocks, shared.width
        private = _bilstm(weights, encoders[-1], input_blocks, shape.private_width)
        if shape.arch == "stacked":
            head = np.pad(head, [(0, 0), (sum(shared_blocks), 0)])
        head = _pad(head, shared_blocks + private_blocks)
    scores = _layer(head, weights[f"heads.{criterion}.scores.bias"], N_TAGS, N_TAGS)
    embeddings = _embeddings(model, criterion)
    network = Network(embeddings, shared, private, n_shared_inputs, window, scores, head.shape[1])
    crf = (
        _shaped(weights[f"heads.{criterion}.crf.{name}transitions"], *size).astype(np.float64)
        for name, size in (("", (N_TAGS, N_TAGS)), ("start_", (N_TAGS,)), ("end_", (N_TAGS,)))
    )
    transitions, first, last = crf
    return network, make_decoder(
        transitions, first, last, 1 << ACTIVATION_BITS + scores.weight_bits
    )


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
        aligned(np.rint(_pad(table, [width // 2] * 2) * (1 << ACTIVATION_BITS)), np.int16)
        for table in (characters, patterns)
    )
    step = round(float(weights["bigrams.step"][0]) * (1 << ACTIVATION_BITS))
    return Embeddings(characters, _pad(bigrams, [width // 2]), step, patterns, characters.shape[1])


def _bilstm(
    weights: dict[str, np.ndarray], encoder: str, input_blocks: list[int], hidden_width: int
) -> Layer:
    directions = []
    for suffix in ("l0", "l0_reverse"):
        from_inputs, from_hidden, bias, other_bias = (
            weights[f"{encoder}lstm.{part}_{suffix}"]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        columns = [_pad(from_inputs, input_blocks), _pad(from_hidden, [hidden_width])]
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


def _pad(array: np.ndarray, blocks: list[int], tile: int = TILE) -> np.ndarray:
    """Pad each block of the last axis with zeros, to a multiple of `tile`."""
    _shaped(array, *array.shape[:-1], sum(blocks))
    if not any(size % tile for size in blocks):
        return array
    others = [(0, 0)] * (array.ndim - 1)
    parts = np.split(array, np.cumsum(blocks)[:-1], axis=-1)
    return np.concatenate([np.pad(p, [*others, (0, -p.shape[-1] % tile)]) for p in parts], axis=-1)


def _shaped(array: np.ndarray, *shape: int) -> np.ndarray:
    # Kernels check no bounds, so weights that do not match the model's description stop here.
    if array.shape != shape:
        raise ValueError(f"an array has the shape {array.shape} in place of {shape}")
    return array
