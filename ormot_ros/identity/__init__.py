"""One id for one person: galleries, ids that come back, and the lock."""
