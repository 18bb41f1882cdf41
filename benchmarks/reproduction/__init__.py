"""Repeats the experiments of Chen et al. (2017). Run `python -m benchmarks.reproduction`."""
