"""The segmenter in torch: its training data, its network, and the ways to train it."""

from cws.errors import needs_extra

with needs_extra("train"):
    import torch  # noqa: F401
    import torchcrf  # noqa: F401
