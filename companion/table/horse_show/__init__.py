"""Private. The Horse Show referee."""
