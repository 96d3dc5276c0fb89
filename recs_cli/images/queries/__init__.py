"""Turns classified photos into reports: styles, profiles and places."""
