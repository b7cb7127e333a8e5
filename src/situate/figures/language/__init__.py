"""Words, numbers, dates and periods. Each language is a table that glosses its words in English."""
