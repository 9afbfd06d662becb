"""Find the smallest legal input that breaks a program."""
