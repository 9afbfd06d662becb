"""Each markup language, turned into the same flat list of blocks."""
