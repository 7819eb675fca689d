"""Working the real app and the real pages, as a person would."""
