"""The rules of evidence: when an input is legal, and when a run is wrong."""
