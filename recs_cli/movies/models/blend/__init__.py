"""The default for a person: simple scorers, in a mix that is fitted to each data set."""
