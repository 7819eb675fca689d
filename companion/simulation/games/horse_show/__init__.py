"""Horse Show, played and acted out by a simulated family."""
