"""From a string to folded characters and constraints on the gaps between them."""
