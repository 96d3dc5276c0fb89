"""The algorithms of images, one a file. `methods` is their table."""
