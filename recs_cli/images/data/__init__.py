"""The folders of photos that a run holds, and what their names stand for."""
