"""Results as a page to read, or as tables for other tools."""
