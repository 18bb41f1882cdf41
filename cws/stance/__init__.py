"""Stance towards targets that training never saw."""

from cws.stance.detector import Stance, StanceDetector, stance_f1
from cws.stance.recipe import Recipe
from cws.stance.training import train

__all__ = ["Recipe", "Stance", "StanceDetector", "stance_f1", "train"]
