"""Identities from frame to frame."""
