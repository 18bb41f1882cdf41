"""Text classification: many tasks at once, transfer, and feature projection."""

from cws.errors import needs_extra

with needs_extra("train"):
    import torch  # noqa: F401

from cws.classify.classifier import Classifier, Prediction
from cws.classify.metrics import Report
from cws.classify.recipe import Recipe
from cws.classify.rows import Layout
from cws.classify.tasks import Example, Task
from cws.classify.training import train

__all__ = ["Classifier", "Example", "Layout", "Prediction", "Recipe", "Report", "Task", "train"]
