"""What images holds in memory, and lookup by name."""
