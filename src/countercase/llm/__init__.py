"""One small protocol for models, its client, and the prompts."""
