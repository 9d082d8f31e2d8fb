"""The grammar: it turns text into a query, and does nothing else."""
