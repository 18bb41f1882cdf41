"""The torch building blocks that the tagger and every classifier share."""

from cws.errors import needs_extra

with needs_extra("train"):
    import torch  # noqa: F401
