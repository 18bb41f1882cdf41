import pytest
import torch

from cws.nn.encoders import BiLSTM, Convolution
from cws.nn.pooling import AttentionPooling, pool
from cws.nn.self_attention import SelfAttention
from cws.nn.shared_private import SharedPrivate

LENGTHS = torch.tensor([7, 1, 4])


@pytest.fixture
def inputs():
    """Noise everywhere, the padding included."""
    torch.manual_seed(0)
    return torch.randn(3, 7, 6)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize(
    "make",
    [lambda: BiLSTM(6, 5, 2), lambda: Convolution(6, 3, (1, 2, 5)), lambda: SelfAttention(6, 8)],
    ids=["lstm", "cnn", "transformer"],
)
def test_padding_changes_no_real_state(inputs, make, training):
    encoder = make().train(training)
    with torch.set_grad_enabled(training):
        together = encoder(inputs, LENGTHS)
        assert together.shape == (3, 7, encoder.output_width)
        for row, length in enumerate(LENGTHS):
            alone = encoder(inputs[row : row + 1, :length])
            torch.testing.assert_close(together[row, :length], alone[0])


def test_mirrored_lstm_matches_the_packed_one_in_states_and_gradients(inputs):
    lstm = BiLSTM(6, 5, 2)
    initial = tuple(torch.randn(4, 3, 5, requires_grad=True) for _ in range(2))
    results = []
    for states in (lstm(inputs, LENGTHS, initial), lstm.run(inputs, LENGTHS, initial)[0]):
        gradients = torch.autograd.grad(states.square().sum(), [*initial, *lstm.parameters()])
        results.append((states, gradients))
    torch.testing.assert_close(*results)


def test_last_pooling_gives_the_lstms_final_states(inputs):
    states, (final, _) = BiLSTM(6, 5).run(inputs, LENGTHS)
    torch.testing.assert_close(pool(states, LENGTHS, "last"), torch.cat(tuple(final), -1))


@pytest.mark.parametrize(("how", "reduce"), [("max", torch.amax), ("mean", torch.mean)])
def test_pooling_skips_the_padding(inputs, how, reduce):
    expected = [reduce(row[:length], 0) for row, length in zip(inputs, LENGTHS, strict=True)]
    torch.testing.assert_close(pool(inputs, LENGTHS, how), torch.stack(expected))


def test_attention_spreads_one_over_the_real_positions_as_the_query_asks(inputs):
    attention = AttentionPooling(6, 2)
    pooled, weights = attention(inputs, LENGTHS, torch.zeros(3, 2))
    torch.testing.assert_close(weights.sum(1), torch.ones(3))
    assert (weights > 0).sum(1).tolist() == LENGTHS.tolist()
    torch.testing.assert_close(pooled[1], inputs[1, 0])
    assert not torch.allclose(weights, attention(inputs, LENGTHS, torch.full((3, 2), 3.0))[1])


@pytest.mark.parametrize(
    ("wiring", "width", "private_reads_shared"),
    [("parallel", 14, False), ("stacked", 4, True), ("skip", 14, True)],
)
def test_wirings(inputs, wiring, width, private_reads_shared):
    encoders = SharedPrivate(6, 2, BiLSTM(6, 5), lambda width: BiLSTM(width, 2), wiring)
    encoded = encoders(inputs, 1, LENGTHS)
    assert encoded.output.shape[-1] == encoders.output_width == width
    encoded.private.sum().backward()

    def has_gradient(module):
        return any(parameter.grad is not None for parameter in module.parameters())

    assert has_gradient(encoders.shared) == private_reads_shared
    assert [has_gradient(private) for private in encoders.private] == [False, True]
