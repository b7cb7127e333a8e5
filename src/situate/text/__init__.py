"""Languages, terms, sentences and passages: what every stage needs to know of a text."""
