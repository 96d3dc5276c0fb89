"""Parsers of single cells: budgets, months and climates."""
