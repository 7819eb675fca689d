"""What the referees of all games share. Nothing here sees a pixel or a file."""
