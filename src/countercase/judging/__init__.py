"""Languages, builds, checkers, interactors and verdicts."""
