"""The algorithms of destinations, one a file. `methods` is their table."""
