"""From a question to ranked quotes: scope, terms, vectors, the reranker and highlights."""
