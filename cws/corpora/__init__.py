"""Segmented corpora: where they live, how to read them and how to get them."""
