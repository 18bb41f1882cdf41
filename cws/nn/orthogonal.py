"""Two ways to keep one set of (batch, width) vectors clear of another: a loss and a projection."""

from torch import Tensor
from torch.nn import functional

_TINY = 1e-12


def orthogonality_loss(shared: Tensor, private: Tensor) -> Tensor:
    """The squared Frobenius norm of SᵀH / n (Liu et al. 2017), for n rows of unit length.

    It runs from 0 to 1 whatever the size of the batch. The columns are centred first, or the loss
    would mostly measure the two mean vectors.
    """
    shared, private = (functional.normalize(m - m.mean(0), eps=1e-6) for m in (shared, private))
    return (shared.T @ private / len(shared)).square().sum()


def project(vectors: Tensor, onto: Tensor) -> Tensor:
    """Each row's component along the same row of `onto`; zero where that row is zero."""
    squared_norms = onto.square().sum(-1, keepdim=True).clamp_min(_TINY)
    return onto * (vectors * onto).sum(-1, keepdim=True) / squared_norms


def purify(features: Tensor, common: Tensor) -> Tensor:
    """The part of `features` that is orthogonal to `common` (Qin et al. 2020).

    The paper goes on to project `features` on this difference. That gives the difference back,
    but divides rounding noise by itself when the two vectors are parallel, so it is left out.
    """
    return features - project(features, common)
