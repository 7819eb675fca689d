"""A simulated table and camera, for the demo."""
