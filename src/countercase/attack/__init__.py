"""Search for inputs that break programs, under the rules of evidence."""
