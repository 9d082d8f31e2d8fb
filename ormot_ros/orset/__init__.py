"""Making and describing data sets in ORSet's format."""
