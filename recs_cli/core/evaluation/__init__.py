"""Experiments: splits, metrics, intervals and sweeps."""
