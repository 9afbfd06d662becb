"""Stage 1: the statement in one plain notation."""
