"""Stage 5: the source of the spec."""
