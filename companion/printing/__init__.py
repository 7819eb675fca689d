"""Private. Card faces and sheets."""
