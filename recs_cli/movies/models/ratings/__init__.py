"""Models that predict a rating."""
