"""Finds the words in unlabelled text that a model lacks."""

from cws.discovery.ranking import Discovery, discover

__all__ = ["Discovery", "discover"]
