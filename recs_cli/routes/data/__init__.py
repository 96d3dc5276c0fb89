"""What routes holds in memory, and lookup by name."""
