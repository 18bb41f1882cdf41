import pytest
import torch

from cws.nn.orthogonal import orthogonality_loss, project, purify


def test_projection_by_hand():
    vectors, onto = torch.tensor([[3.0, 4.0]]), torch.tensor([[2.0, 0.0]])
    assert project(vectors, onto).tolist() == [[3.0, 0.0]]
    assert purify(vectors, onto).tolist() == [[0.0, 4.0]]


def test_purified_features_are_orthogonal_and_equal_the_papers_double_projection():
    torch.manual_seed(0)
    features, common = torch.randn(2, 20, 8)
    pure = purify(features, common)
    torch.testing.assert_close((pure * common).sum(1), torch.zeros(20))
    torch.testing.assert_close(pure, project(features, features - project(features, common)))


@pytest.mark.parametrize(
    ("features", "common", "expected"),
    [
        ([1, 2], [0, 0], [1, 2]),
        ([0, 0], [1, 2], [0, 0]),
        ([0, 0], [0, 0], [0, 0]),
        ([2, 4], [1, 2], [0, 0]),
    ],
)
def test_zero_and_parallel_vectors_give_finite_values_and_gradients(features, common, expected):
    inputs = torch.tensor([[features], [common]], dtype=torch.float32, requires_grad=True)
    pure = purify(*inputs)
    pure.sum().backward()
    assert pure.tolist() == [expected]
    assert inputs.grad.isfinite().all()


def test_orthogonality_loss_by_hand():
    shared = torch.tensor([[1.0], [1.0], [-1.0], [-1.0]])
    assert orthogonality_loss(shared, torch.tensor([[1.0], [-1.0], [1.0], [-1.0]])) == 0
    assert orthogonality_loss(shared, shared) == 1
    # Two independent columns: SᵀS / n is half the identity.
    both = torch.tensor([[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]])
    assert orthogonality_loss(both, both) == 0.5


def test_orthogonality_loss_ignores_scale_and_offset():
    torch.manual_seed(0)
    shared, private = torch.randn(2, 16, 4)
    expected = orthogonality_loss(shared, private)
    torch.testing.assert_close(orthogonality_loss(100 * shared, private + 3), expected)


def test_orthogonality_loss_of_a_single_row_has_a_zero_gradient():
    states = torch.ones(2, 1, 4, requires_grad=True)
    orthogonality_loss(*states).backward()
    assert not states.grad.any()
