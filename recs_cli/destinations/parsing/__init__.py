"""Parsers of single cells: budgets, months, climates and visa rules."""
