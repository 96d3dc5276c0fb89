"""The default method for a film: a weighted sum of named likenesses."""
