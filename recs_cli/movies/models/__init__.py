"""The algorithms of movies, one a file. `methods` is their table."""
