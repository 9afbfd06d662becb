"""Reads a statement and writes the spec of its input."""
