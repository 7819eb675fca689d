"""Following a game whose cards are played onto piles, by a beam search for the reading that best explains them."""
