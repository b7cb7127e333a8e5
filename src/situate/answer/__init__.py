"""From ranked quotes to an answer, or to a refusal."""
