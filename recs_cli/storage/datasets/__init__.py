"""Named public data sets: which there are, and how they are installed and removed."""
