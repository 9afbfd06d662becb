"""One reader for each way of laying a problem out in files."""
