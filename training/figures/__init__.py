"""What makes the weights of the ranker of programs."""
