"""Private. The screens."""
