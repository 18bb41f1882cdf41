"""The state of each gap between characters. `gaps[i]` lies before character `i`.

Rules and user words set states, the decoder settles the rest, and words are read off the result.
Every state from CUT upwards is a word boundary.
"""

OPEN = 0
"""The model decides."""
JOINED = 1
"""No cut, because a user word or the model says so."""
KEEP = 2
"""No cut: inside a grapheme cluster, a foreign word, a number or an address."""
FOREIGN = 3
"""The edge of a foreign word: a cut, unless a known word such as T恤 lies across it."""
CUT = 4
CLAUSE = 5
"""A cut after which the network starts afresh."""
BLANK = 6
"""Like CLAUSE, before a whitespace character."""
N_STATES = 7
