"""The format of an output, read with the stages that read an input."""
