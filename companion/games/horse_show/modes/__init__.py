"""A referee for each camera mode. Each adds what it sees to the one that takes keys."""
