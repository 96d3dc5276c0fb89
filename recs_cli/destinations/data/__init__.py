"""What destinations holds in memory, and lookup by name."""
