"""One folder for each game, with its rules, referee, messages, lessons, board, awards and kit page."""
