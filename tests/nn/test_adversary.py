import math

import pytest
import torch

from cws.nn.adversary import Adversary, reverse_gradient


@pytest.fixture
def game():
    torch.manual_seed(0)
    return Adversary(4, 3), torch.randn(5, 4, requires_grad=True), torch.tensor([0, 1, 2, 0, 1])


def gradients(loss, adversary, vectors):
    return torch.autograd.grad(
        loss.sum(), [vectors, adversary.discriminator.weight], allow_unused=True
    )


def test_reversal_is_the_identity_with_a_scaled_negative_gradient():
    inputs = torch.tensor([1.0, -2.0], requires_grad=True)
    outputs = reverse_gradient(inputs, 0.25)
    outputs.backward(torch.tensor([4.0, 8.0]))
    assert outputs.tolist() == [1.0, -2.0]
    assert inputs.grad.tolist() == [-1.0, -2.0]


def test_reversal_loss_helps_the_discriminator_and_hinders_it_through_the_encoder(game):
    adversary, vectors, sources = game
    logits = adversary.discriminator(vectors)
    plain = torch.nn.functional.cross_entropy(logits, sources, reduction="none")
    expected = gradients(plain, adversary, vectors)
    found = gradients(adversary.reversal_loss(vectors, sources, 0.5), adversary, vectors)
    torch.testing.assert_close(found, (-0.5 * expected[0], expected[1]))


def test_discriminator_loss_leaves_the_encoder_alone(game):
    adversary, vectors, sources = game
    encoder, discriminator = gradients(
        adversary.discriminator_loss(vectors, sources), adversary, vectors
    )
    assert encoder is None
    assert discriminator.any()


def test_entropy_leaves_the_discriminator_alone(game):
    adversary, vectors, _ = game
    encoder, discriminator = gradients(adversary.entropy(vectors), adversary, vectors)
    assert encoder.any()
    assert discriminator is None


def test_entropy_peaks_when_the_discriminator_cannot_tell(game):
    adversary, vectors, _ = game
    assert (adversary.entropy(vectors) < math.log(3)).all()
    for parameter in adversary.parameters():
        torch.nn.init.zeros_(parameter)
    assert adversary.entropy(vectors).tolist() == pytest.approx([math.log(3)] * 5)
