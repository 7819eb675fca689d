"""Private. Sightings over time to moves: the tracker, seats and one referee per game. No pixels, no I/O."""
