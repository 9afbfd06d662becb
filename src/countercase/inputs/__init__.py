"""Specs: generate, validate and shrink legal inputs."""
