"""Reads OpenStreetMap extracts, and fetches and cuts out those of cities."""
