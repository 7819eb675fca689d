"""Scores the possible readings of an episode's landings against the rules."""
