"""Array maths that several systems use: top-k, sparse rows and small models."""
