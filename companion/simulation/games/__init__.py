"""For each game: simulated players, how they act it out at the table, and its demo."""
