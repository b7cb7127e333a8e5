"""Training recipes for the adapters. They need the `torch` extra."""
