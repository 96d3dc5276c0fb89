"""From photos to feature vectors, and the cache of them."""
