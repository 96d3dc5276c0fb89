"""Parsers of the values that people write in their files, such as opening hours."""
