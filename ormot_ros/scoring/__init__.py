"""The evidence on each person, and the scorers that turn it into a belief."""
