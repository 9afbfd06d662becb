"""The phrases that restrict an input, each beside its meaning, which returns whether it made sense of the phrase."""
