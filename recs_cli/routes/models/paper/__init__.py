"""The paper's own method: its signals, content terms and fuzzy consistent matrix."""
