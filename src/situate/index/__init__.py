"""The index: its SQLite file, and what keeps that up to date."""
