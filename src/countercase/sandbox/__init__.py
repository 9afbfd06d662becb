"""Run one process in isolation and report facts."""
