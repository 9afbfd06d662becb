"""The Problem and its readers."""
