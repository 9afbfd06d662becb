"""What models do: verify, write tools, vote and repair."""
