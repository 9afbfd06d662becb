"""Each task has `call`, which runs a method on what is public, and `assess`, which scores it with what is hidden."""
