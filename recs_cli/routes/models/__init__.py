"""The algorithms of routes, one a file. `methods` is their table."""
