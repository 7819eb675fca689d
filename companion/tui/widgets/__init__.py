"""Private. Widgets that several screens share."""
