"""Stage 4: what each sentence says of the fields."""
