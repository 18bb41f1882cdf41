"""From folded characters to the features that a network reads."""
