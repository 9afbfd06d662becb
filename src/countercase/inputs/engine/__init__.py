"""Runs a spec to generate, validate and shrink inputs.

This package is copied into the sandbox and into stand-alone generators, so it imports only itself (relatively) and the
standard library.
"""
