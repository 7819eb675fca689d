"""The cards, the log, records and messages: what every game shares. Standard library only."""
