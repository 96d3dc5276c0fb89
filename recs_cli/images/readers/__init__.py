"""Decodes photo files."""
