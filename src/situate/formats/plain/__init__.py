"""Formats that are written as lines of text."""
