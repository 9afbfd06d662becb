"""Experiments over data sets: reading them, running methods on them, and scoring the runs."""
