"""How the corpus's inputs were simulated. `python -m devtools.corpus.making` makes any that are missing."""
