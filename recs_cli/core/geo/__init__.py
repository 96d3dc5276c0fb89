"""Positions and distances on the Earth."""
