"""The user's own language model, as a reader and as a writer of programs."""
