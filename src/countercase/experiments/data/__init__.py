"""Data sets, each read as a stream of rows."""
