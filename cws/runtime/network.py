"""The tagger's forward pass in 16-bit integers: embeddings, encoders and tag scores."""

from typing import Any, NamedTuple

import numpy as np

from cws.features.extraction import CHANNEL_BITS, CHANNEL_MASK, N_CHANNELS, Features
from cws.jit.compiling import inline, kernel
from cws.jit.lanes import add_pair_products, convert, join, load, quarter, store
from cws.jit.pointers import Floats, Int8s, Int16s, Int32s, prefetch
from cws.runtime.viterbi import N_TAGS
from cws.text.gaps import CLAUSE

ACTIVATION_BITS = 9
"""An activation of 1.0 is stored as 512."""
TILE = 16
"""Every width is padded to a multiple of this."""
GATE_TILE = 4 * TILE
PAIRED_TILE = 2 * TILE
"""Embeddings alternate between a tile of their first half and a tile of their second."""

_ONE = 1 << ACTIVATION_BITS


class Embeddings(NamedTuple):
    characters: Int16s
    bigrams: Int8s
    """Half as wide as the rest: the bigram on each side of a character fills one half."""
    bigram_step: int
    patterns: Int16s
    """(channel, pattern, width)."""
    width: int
    floor: int
    """0 rectifies the embeddings."""


class Layer(NamedTuple):
    """Weights lie tile after tile of outputs; within a tile, pair after pair of inputs."""

    weights: Int16s
    biases: Int32s
    weight_bits: int
    width: int
    """Of the layer's states, both directions together; 0 if the network lacks the layer."""


class Network(NamedTuple):
    """A row of states holds the shared BiLSTM's, then the private one's. A window has neither."""

    embeddings: Embeddings
    shared: Layer
    private: Layer
    n_shared_inputs: int
    """How many shared states the private BiLSTM reads: all or none."""
    head: Layer
    state_width: int


class Activations(NamedTuple):
    inputs: Int16s
    states: Int16s
    """Has a row before the first character and after the last."""
    cells: Floats


@kernel
def score_tags(
    network: Network,
    features: Features,
    gaps: Int8s,
    length: int,
    activations: Activations,
    scores: Int32s,
) -> None:
    embeddings, width = network.embeddings, network.state_width
    inputs, states = activations.inputs, activations.states + width
    for gap in range(length + 1):
        prefetch(embeddings.bigrams + features.bigrams[gap] * (embeddings.width >> 1))
    if not network.private.width:
        _embed(embeddings, features, 0, length, inputs)
        _score_windows(network.head, inputs, embeddings.width, gaps, length, scores)
        return
    start = 0
    for end in range(1, length + 1):
        if gaps[end] < CLAUSE and end < length:
            continue
        n = end - start
        _embed(embeddings, features, start, n, inputs)
        _clear_margins(states, width, n)
        _run_lstms(network, inputs, n, states, activations.cells)
        for at in range(n):
            sums = load(network.head.biases, N_TAGS)
            sums = _add_products(sums, N_TAGS, network.head.weights, states + at * width, width)
            store(scores + (start + at) * N_TAGS, sums)
        start = end


@kernel
def _embed(embeddings: Embeddings, features: Features, start: int, n: int, inputs: Int16s) -> None:
    width, half = embeddings.width, embeddings.width >> 1
    for offset in range(0, half, TILE):
        for at in range(start, start + n):
            left, right = (
                load(embeddings.bigrams + (features.bigrams[at] * half + offset), TILE),
                load(embeddings.bigrams + (features.bigrams[at + 1] * half + offset), TILE),
            )
            total = convert(join(left, right), np.int16) * embeddings.bigram_step
            column, pattern = 2 * offset, features.patterns[at]
            character = embeddings.characters + (features.characters[at] * width + column)
            total = total + load(character, PAIRED_TILE)
            for channel in range(N_CHANNELS):
                row = channel << CHANNEL_BITS | pattern >> channel * CHANNEL_BITS & CHANNEL_MASK
                total = total + load(embeddings.patterns + (row * width + column), PAIRED_TILE)
            store(inputs + ((at - start) * width + column), max(total, embeddings.floor))


@inline
def _clear_margins(rows: Int16s, width: int, n: int) -> None:
    for column in range(0, width, TILE):
        zeros = load(rows + column, TILE) * 0
        store(rows + (column - width), zeros)
        store(rows + (column + n * width), zeros)


@inline
def _add_products(sums: Any, n_sums: int, weights: Int16s, inputs: Int16s, n_inputs: int) -> Any:
    # Two running totals, so that each product need not wait for the one before.
    others = sums * 0
    for first in range(0, n_inputs, TILE):
        for offset in range(0, TILE, 4):
            at = first + offset
            sums = add_pair_products(sums, weights + at * n_sums, inputs + at)
            others = add_pair_products(others, weights + (at + 2) * n_sums, inputs + (at + 2))
    return sums + others


@inline
def _score_windows(
    head: Layer, inputs: Int16s, width: int, gaps: Int8s, length: int, scores: Int32s
) -> None:
    """One product gives what a character adds to the one after it, itself and the one before."""
    from_previous = unfinished = load(head.biases, N_TAGS) * 0
    for at in range(length):
        sums = _add_products(
            load(head.biases, TILE), TILE, head.weights, inputs + at * width, width
        )
        is_same_clause = gaps[at] < CLAUSE
        store(scores + max(at - 1, 0) * N_TAGS, unfinished + quarter(sums, 2) * is_same_clause)
        unfinished = quarter(sums, 1) + from_previous * is_same_clause
        from_previous = quarter(sums, 0)
    store(scores + (length - 1) * N_TAGS, unfinished)


@inline
def _run_lstms(network: Network, inputs: Int16s, n: int, states: Int16s, cells: Floats) -> None:
    column = n_states_read = 0
    for layer in (network.shared, network.private):
        for unit in range(layer.width):
            cells[unit] = 0
        # The two directions take turns, so that one computes while the other waits on its gates.
        for step in range(2 * n):
            backward = step & 1
            at = n - 1 - (step >> 1) if backward else step >> 1
            _lstm_step(
                layer,
                backward,
                inputs + at * network.embeddings.width,
                network.embeddings.width,
                states + at * network.state_width,
                n_states_read,
                column,
                network.state_width if backward else -network.state_width,
                cells,
            )
        column, n_states_read = layer.width, network.n_shared_inputs


@inline
def _lstm_step(
    layer: Layer,
    backward: int,
    inputs: Int16s,
    n_inputs: int,
    row: Int16s,
    n_states_read: int,
    column: int,
    to_previous_row: int,
    cells: Floats,
) -> None:
    hidden_width = layer.width >> 1
    first = backward * hidden_width
    previous = row + (to_previous_row + column + first)
    scale = np.float32(1 / (_ONE << layer.weight_bits))
    for unit in range(first, first + hidden_width, TILE):
        weights = layer.weights + 4 * unit * (n_inputs + n_states_read + hidden_width)
        sums = load(layer.biases + 4 * unit, GATE_TILE)
        sums = _add_products(sums, GATE_TILE, weights, inputs, n_inputs)
        weights = weights + GATE_TILE * n_inputs
        sums = _add_products(sums, GATE_TILE, weights, row, n_states_read)
        weights = weights + GATE_TILE * n_states_read
        sums = _add_products(sums, GATE_TILE, weights, previous, hidden_width)
        # sigmoid(x) is (1 + tanh(x / 2)) / 2, and those gates' weights are stored halved.
        gates = _tanh(convert(sums, np.float32) * scale)
        opened = gates * 0.5 + 0.5
        cell = load(cells + unit, TILE) * quarter(opened, 1)
        cell = cell + quarter(opened, 0) * quarter(gates, 2)
        store(cells + unit, cell)
        # Conversion truncates, so shift to positive numbers to round.
        hidden = convert(_tanh(cell) * quarter(opened, 3) * _ONE + (_ONE + 0.5), np.int32)
        store(row + (column + unit), convert(hidden + -_ONE, np.int16))


@inline
def _tanh(x: Any) -> Any:
    """A Padé approximant, clamped where it reaches 1. It is within 0.0015 of tanh."""
    x = min(max(x, -3.6467), 3.6467)
    square = x * x
    return x * ((square + 105) * square + 945) / ((square * 15 + 420) * square + 945)
