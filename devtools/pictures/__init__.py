"""The README's pictures. `python -m devtools.pictures` draws them again."""
