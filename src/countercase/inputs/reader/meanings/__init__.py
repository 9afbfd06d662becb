"""The phrases that restrict an input, each beside its meaning. A meaning returns whether it made sense of its phrase."""
