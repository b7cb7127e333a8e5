"""From a question to a program: mentions, candidate programs, and a trained ranker."""
