"""Users' own words: the files that list them, and the tables that kernels match them with."""
