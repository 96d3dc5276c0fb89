"""The parts of a map page: its projection, its ground, its styles and its script."""
