"""The lengths and times of play at a table. The tracker and the referees measure everything against these few."""

# Card widths, from centre to centre unless said otherwise.
SAME_PLACE = 0.1
"""A card whose corners show no further than this from where they were has not moved."""
ASKEW = 0.3
"""As far as a card gets by trembling, by being straightened, or by having a rough outline."""
ON_TOP = 0.6
"""Within this, one card lies on another."""
OVERLAPS = 1.0
"""Within this, one card lies at least partly on another."""
BESIDE = 1.7
"""The furthest apart that two cards lie side by side."""
REACH = 3.5
"""From a player's seat card or her horse, to the edge of her own part of the table."""

# Seconds.
TWO_LOOKS = 0.14
"""Just under one step of the slowest camera. What one look shows may be wrong."""
GLANCE = 0.3
"""The shortest time in which a hand does anything to a card."""
CLEAR_GAP = 0.6
"""A card that is out of sight for longer has been put away, and cards that come within it came together."""
MOMENT = 1.0
"""No hand holds a card quite still for this long, and most doubts clear up in it by themselves."""
CARRIED = 2.0
"""For how long a card can be on its way from one place on the table to another."""
LAST_ASSIST = 2.5
"""After a card that is typed or held up, the time that its player has for another."""
DAWDLE = 3.0
"""How far the slowest player, or the camera, may be behind the rest."""

EVEN = 0.5
"""Of a share or a sureness, which runs from 0 to 1."""
