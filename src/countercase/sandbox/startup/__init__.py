"""This folder is first on the path of each Python in the sandbox, so it holds nothing else."""
