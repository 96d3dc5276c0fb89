"""What movies holds in memory, and lookup by name."""
