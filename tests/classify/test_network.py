"""Which loss reaches which weights, and with what sign."""

import pytest
import torch
from torch.nn.functional import cross_entropy

from cws.classify import Recipe
from cws.classify.embedders import TokenTable
from cws.classify.network import Network, reversal_strength
from cws.classify.tokens import tokenize
from cws.classify.training import common_schedule
from cws.nn.orthogonal import orthogonality_loss

TEXTS = ["a b c", "c b", "a a c b", "b"]
LABELS = torch.tensor([0, 1, 0, 1])


def build(**options):
    torch.manual_seed(0)
    settled = {"encoder": "lstm", "pooling": "max", "method": "fs", "hidden_width": 3}
    network = Network(Recipe(**settled | options), [2, 3], TokenTable.for_texts(TEXTS, 4, 9, None))
    return network.eval(), [network.read((text,)) for text in TEXTS]


def gradient(loss, module):
    parameters = list(module.parameters())
    parts = torch.autograd.grad(loss, parameters, retain_graph=True, materialize_grads=True)
    return torch.cat([part.to_dense().flatten() for part in parts])


def test_asp_adds_the_two_weighted_losses():
    network, batch = build(method="asp", adversary_weight=0.5, orthogonality_weight=7)
    _, shared, private = network.main(batch, 1)
    guesses = network.adversary.discriminator(shared)
    expected = (
        cross_entropy(network(batch, 1), LABELS)
        + 0.5 * cross_entropy(guesses, torch.ones_like(LABELS))
        + 7 * orthogonality_loss(shared, private)
    )
    torch.testing.assert_close(network.loss(batch, LABELS, 1, 0), expected)


def test_unlabeled_text_pushes_the_shared_encoder_alone_against_the_discriminator():
    network, batch = build(method="asp", adversary_weight=1)
    encoders = network.main.extractor.encoders
    guesses = network.adversary.discriminator(network.main(batch, 1).shared)
    honest = gradient(cross_entropy(guesses, torch.ones_like(LABELS)), encoders.shared)
    loss = network.unlabeled_loss(batch, 1)
    assert honest.any()
    torch.testing.assert_close(gradient(loss, encoders.shared), -honest)
    assert not gradient(loss, encoders.private).any()


@pytest.mark.parametrize(("method", "shares"), [("single", False), ("fs", True), ("sp", True)])
def test_only_single_keeps_the_tasks_wholly_apart(method, shares):
    network, batch = build(method=method)
    first, second = (gradient(network.loss(batch, LABELS, task, 0), network) for task in (0, 1))
    assert bool((first * second).any()) == shares


@pytest.mark.parametrize(("reversal", "factor"), [(True, -0.4), (False, 1)])
def test_the_c_net_learns_from_its_own_loss_alone(reversal, factor):
    network, batch = build(purify=True, reversal=reversal)
    common = network.common
    own = cross_entropy(common.classify(common(batch, 0).vectors, 0), LABELS)
    loss = network.loss(batch, LABELS, 0, done=0.5)
    expected = factor * gradient(own, common.extractor)
    torch.testing.assert_close(gradient(loss, common.extractor), expected)
    torch.testing.assert_close(gradient(loss, common.heads), gradient(own, common.heads))


@pytest.mark.parametrize("projection", ["orthogonal", "subtract"])
def test_what_the_purified_head_reads(projection):
    network, batch = build(purify=True, projection=projection)
    read = []
    network.main.heads[0].register_forward_pre_hook(lambda _, inputs: read.extend(inputs))
    network(batch, 0)
    features, common = network.main(batch, 0).vectors, network.common(batch, 0).vectors
    if projection == "orthogonal":
        torch.testing.assert_close((read[0] * common).sum(1), torch.zeros(4))
        assert read[0].any()
    else:
        torch.testing.assert_close(read[0], features - common)


def test_the_c_nets_schedules():
    strengths = [reversal_strength(done) for done in (0, 0.2, 0.4, 0.6, 0.7, 0.9, 1)]
    assert strengths == [0.05, 0.1, 0.2, 0.4, 0.8, 1.0, 1.0]
    assert [common_schedule(0), common_schedule(1.5)] == [1, 1 / 8]


def test_tokens():
    assert tokenize("ＯＫ很好, #BigWin") == ["ok", "很", "好", ",", "#", "big", "win"]
    assert tokenize("Don’t") == tokenize("do n't") == ["do", "not"]


def test_a_long_text_keeps_both_ends():
    table = TokenTable.for_texts(TEXTS, 4, 4, None)
    assert table.tokens("1 2 3 4 5 6 7") == ["1", "2", "6", "7"]
