"""The app's colours, which follow the cards'. Colour is never the only signal: each goes with a word or a mark."""

from textual.theme import Theme

from companion.actions.league_tables import SHELF_COLOURS
from companion.core.cards import EventType

# The four blues of the backgrounds stay four different colours in a terminal that has only 256.
NIGHT = "#12142f"
SURFACE = "#1f2455"
PANEL = "#303878"
FOCUS = "#4a54b0"
CREAM = "#fff1cf"
GOLD = "#ffc83a"
BLUE = "#6fa8ff"
GREEN = "#7fd470"
VIOLET = "#c7a4f7"
RED = "#ff8078"
DIM = "#a9aed6"

THEME = Theme(
    name="arena",
    primary=BLUE,
    secondary=VIOLET,
    accent=GOLD,
    warning=GOLD,
    error=RED,
    success=GREEN,
    foreground=CREAM,
    background=NIGHT,
    surface=SURFACE,
    panel=PANEL,
    variables={
        "footer-key-foreground": GOLD,
        "block-cursor-background": GOLD,
        "block-cursor-foreground": NIGHT,
        "focus": FOCUS,
        "dim": DIM,
    },
)

TYPE_COLOURS: dict[EventType | None, str] = {**{kind: SHELF_COLOURS[kind] for kind in EventType}, None: "#aac6f7"}

ROSETTE_COLOURS = ("#2f6fe0", "#e8384f", "#e08a05", "#9645c8", "#f078b0", "#1fa865")
"""From first place to sixth."""

_SYMBOLS = {
    "heart": ("♥", "#ff6f8b"),
    "moon": ("☾", "#b79cff"),
    "horseshoe": ("Ω", "#5fd99b"),
    "flower": ("✿", "#6fbcff"),
    "sun": ("☼", "#ffb04a"),
    "star": ("★", GOLD),
}


def symbol_style(symbol: str) -> tuple[str, str]:
    """A mark and a colour."""
    return _SYMBOLS.get(symbol.casefold(), ("◆", CREAM))
