"""The paper's own method: nearest neighbours matched with Apriori rules."""
