"""Stage 2: sentences of words and parsed formulas."""
