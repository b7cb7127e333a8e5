"""Measure settings on a question set, side by side. It sits above the facade, and nothing below imports it."""
