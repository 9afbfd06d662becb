"""The kinds of condition, a module each. `conditions.kind` says what a module has to give."""
