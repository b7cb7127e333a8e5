"""Bring the index up to date with files: text and terms first, vectors after."""
