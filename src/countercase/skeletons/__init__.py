"""Checkers and interactors for one problem, complete but for their rule."""
