"""Stage 3: the fields and loops of the input."""
