"""Whole boxes of bought Horse Show cards, in layouts of our own, and photos of them.

We have no picture of the real cards. The rulebook says that a horse shows a value such as "H6" for each event in a
coloured box, a black dot at its main event, and a TB; an assist its type and points; and an event its type and its
favour and penalty points. Each layout here is one way of printing that.
"""

import random
from functools import cache

import numpy as np
from font_source_sans_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFont

from companion.core.cards import Assist, Event, EventType, Horse, Modifier, SymbolCard
from devtools.simulation.bought import bought_face
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

PER_MM = 10
COLOURS = dict(zip(EventType, ("#f2d43c", "#7cc47a", "#7fb2e8", "#ec8f86"), strict=True)) | {None: "#c9a8e0"}
_NAMES = """Pepper, Midnight Blue, Old Tom, Juniper, Silver Lining, Biscuit, Lady Jane, Quickstep, Rolling Thunder, Ivy,
    Copper Penny, Marzipan, Wild Oats, Dancer, Sir Gallop, Hazelnut, Blue Moon, Firefly, Jack Frost, Willow,
    Lucky Clover, Ziggy, Morning Mist, Toffee, Black Velvet, Ollie, Prairie Rose, Nutmeg, High Hopes, Echo, Apple Pie,
    Kestrel"""
_GEAR = """New Saddle, Extra Lesson, Good Night's Sleep, Lucky Boots, Clean Tack, Top Trainer, Warm Up, Carrot Treat,
    Braided Mane, Fresh Shoes, Hunter Clinic, Steady Hands"""
_SHOWS = """Spring Cup, County Fair, Jumper Derby, Harvest Classic, Pony Club Rally, Grand Prix, Meadow Stakes,
    Winter Gala, Lakeside Open, Rainy Day Trial, Hilltop Trophy, Junior Final, Founders Day, Open Ring, Gold Medal"""
_TAGS = ("bay", "grey", "chestnut", "black"), ("mare", "gelding", "stallion")


def _listed(names):
    return [name.strip() for name in names.split(",")]


def box_of_cards(seed):
    """32 horses, 12 assists and 15 events."""
    chance, types = random.Random(seed), list(EventType)
    names, tbs = chance.sample(_listed(_NAMES), 32), chance.sample(range(1, 33), 32)
    cards = []
    for number, (name, tb) in enumerate(zip(names, tbs, strict=True)):
        values, tags = tuple(chance.randint(0, 8) for _ in types), tuple(map(chance.choice, _TAGS))
        cards.append(Horse(f"H{number}", name, chance.choice(types), values, tb, tags))
    for number, name in enumerate(chance.sample(_listed(_GEAR), 12)):
        cards.append(Assist(f"A{number}", name, types[number % 4], chance.randint(1, 3)))
    for number, name in enumerate(chance.sample(_listed(_SHOWS), 15)):
        words = chance.sample([*names[:14], *_TAGS[0], *_TAGS[1], *map(str, types)], chance.randint(0, 4))
        modifiers = tuple(Modifier(word, chance.choice((-3, -2, -1, 1, 2))) for word in words)
        event_type = types[number % 4] if number < 12 else None
        cards.append(Event(f"E{number}", name, event_type, chance.choice((0, 0, 1, 2)), modifiers))
    return cards


def symbol_cards(seed, how_many=12):
    chance = random.Random(seed)
    sayings = "Be kind to a friend today.", "Your dreams can carry you over any fence.", "Listen to the wind and smile."
    return [
        SymbolCard(f"S{number}", name, list(_SHAPES)[number % 3], chance.randint(1, 4), chance.choice(sayings))
        for number, name in enumerate(chance.sample(_listed(_NAMES), how_many))
    ]


class Face:
    """A card that is being drawn, in millimetres. `fonts` are the files of its plain and its bold letters."""

    def __init__(self, card, paper, fonts=None, size=(63, 88)):
        self.card = card
        self.image = Image.new("RGB", (size[0] * PER_MM, size[1] * PER_MM), paper)
        self.pen = ImageDraw.Draw(self.image)
        self.fonts = fonts or (font_files_ttf["SourceSansPro"], font_files_ttf["SourceSansProBold"])

    def panel(self, box, colour, radius=1, outline=None):
        self.pen.rounded_rectangle([side * PER_MM for side in box], radius * PER_MM, colour, outline, 3)

    def dot(self, x, y, radius, colour="black"):
        self.pen.circle((x * PER_MM, y * PER_MM), radius * PER_MM, colour)

    def art(self, box):
        left, top, right, bottom = (round(side * PER_MM) for side in box)
        picture = bought_face(sum(map(ord, self.card.name)) * 100 + int(self.card.id[1:]))[90:370, 28:-28]
        self.image.paste(Image.fromarray(picture).resize((right - left, bottom - top)), (left, top))

    def write(self, text, x, y, size, colour="black", anchor="mm", *, bold=False, room=54):
        size *= min(1, room * PER_MM / max(1, _font(self.fonts[bold], size).getlength(text)))
        self.pen.text((x * PER_MM, y * PER_MM), text, colour, _font(self.fonts[bold], size), anchor)

    def frame(self):
        return np.asarray(self.image)[..., ::-1].copy()


@cache
def _font(path, size):
    return ImageFont.truetype(path, round(size * PER_MM))


def type_word(card):
    return str(card.type or "dealer's choice").title().replace("'S", "'s")


def bonuses(card):
    return [("Home club", card.home)] * bool(card.home) + [(each.word, each.points) for each in card.modifiers]


def lettered(card, fonts=None):
    """The rulebook's own description: "H6" in a row of coloured boxes."""
    face = Face(card, "white", fonts)
    face.write(card.name, 31.5, 8, 6, bold=True)
    if isinstance(card, Horse):
        face.art((4, 14, 59, 60))
        for place, kind in enumerate(EventType):
            face.panel((4 + 14 * place, 63, 17 + 14 * place, 77), COLOURS[kind])
            face.write(f"{kind[0].upper()}{card.value(kind)}", 10.5 + 14 * place, 72, 6.5, bold=True)
            if kind == card.main_event:
                face.dot(10.5 + 14 * place, 66, 1.3)
        face.write(f"TB {card.tb}", 58, 82, 4.5, anchor="rm")
    elif isinstance(card, Assist):
        face.art((4, 14, 59, 60))
        face.panel((4, 64, 59, 82), COLOURS[card.type])
        face.write(type_word(card), 7, 73, 5.5, anchor="lm")
        face.write(f"+{card.points}", 50, 73, 10, bold=True)
    else:
        face.art((4, 14, 59, 42))
        face.panel((4, 44, 59, 53), COLOURS[card.type])
        face.write(type_word(card).upper(), 31.5, 48.5, 5, bold=True)
        for row, (word, points) in enumerate(bonuses(card)):
            face.write(f"{word} {points:+}", 31.5, 58 + 5.5 * row, 4)
    return face.frame()


def listed(card, fonts=None):
    """A dark border, names in capitals, and rows with the words at the left and the numbers far to the right."""
    face = Face(card, "#23386b", fonts)
    face.write(card.name.upper(), 5, 7.5, 5, "white", "lm", bold=True, room=43)
    face.art((4, 13, 59, 46))
    face.panel((4, 48, 59, 82), "#f7f0dc")
    face.write(f"No. {int(card.id[1:]) + 1}   Paddock Games", 31.5, 85, 2.2, "white")
    if isinstance(card, Horse):
        face.dot(54.5, 7.3, 4.6, "white")
        face.write(str(card.tb), 54.5, 7.3, 5, bold=True)
        face.write(", ".join(card.tags), 31.5, 51.5, 3.2)
        for row, kind in enumerate(("hunter", "jumper", "equitation", "dressage")):
            face.write(kind.title(), 12, 57.5 + 6.8 * row, 4.2, anchor="lm")
            face.write(str(card.value(kind)), 53, 57.5 + 6.8 * row, 5.2, bold=True)
            if kind == card.main_event:
                face.dot(8, 57.5 + 6.8 * row, 1.2)
        return face.frame()
    face.write(type_word(card), 31.5, 52.5, 4.6, "#8a1c1c", bold=True)
    if isinstance(card, Assist):
        face.write(str(card.points), 31.5, 66, 13, bold=True)
        face.write("extra points", 31.5, 77, 3.4)
    else:
        for row, (word, points) in enumerate(bonuses(card)):
            face.write(word, 8, 58.5 + 5 * row, 3.7, anchor="lm")
            face.write(f"{points:+}".replace("-", "−"), 55, 58.5 + 5 * row, 3.7, anchor="rm", bold=True)
    return face.frame()


def cornered(card, fonts=None):
    """Bare numbers in the four corners, names on two lines, and event cards that lie on their side."""
    if isinstance(card, Event):
        face = Face(card, "#dfeafa", fonts, (88, 63))
        face.art((4, 16, 34, 59))
        face.write(card.name, 44, 8, 6.5, "#1b2f77", bold=True, room=78)
        face.write(f"{type_word(card)} event", 38, 20, 4.4, anchor="lm", bold=True, room=47)
        for row, (word, points) in enumerate(bonuses(card)):
            face.write(f"{points:+} {word}{' horses' * word.islower()}", 38, 29 + 6 * row, 3.8, anchor="lm")
        return face.frame()
    face = Face(card, "#fbf3df", fonts)
    face.art((4, 19, 59, 58))
    for row, part in enumerate(parts := card.name.rsplit(" ", 1)):
        face.write(part, 31.5, 12.5 - 3 * len(parts) + 6 * row, 5.2, bold=True, room=30)
    if isinstance(card, Assist):
        face.panel((20, 62, 43, 76), COLOURS[card.type], 4)
        face.write(f"{card.type[0].upper()}+{card.points}", 31.5, 69, 8, bold=True)
        face.write("ASSIST", 31.5, 81, 3.5)
        return face.frame()
    for (x, y), kind in zip(((9, 9), (54, 9), (9, 78), (54, 78)), EventType, strict=True):
        face.panel((x - 6, y - 6.5, x + 6, y + 6.5), COLOURS[kind], 2)
        face.write(str(card.value(kind)), x, y + 1, 8, bold=True)
        if kind == card.main_event:
            face.dot(x + 3.8, y - 4.2, 1.1)
    face.write(f"Tie-breaker: {card.tb}", 31.5, 64, 3.8)
    return face.frame()


def sidebar(card, fonts=None):
    """White numbers in a column at the left, the name at the foot, and favours and penalties under headings."""
    face = Face(card, "white", fonts)
    face.panel((2.5, 2.5, 60.5, 85.5), "#e9f3e1", 2, "#2c5a2c")
    face.write(card.name, 31.5, 79.5, 5.5, "#2c5a2c", bold=True, room=52)
    if isinstance(card, Horse):
        face.art((21, 5, 58, 64))
        for row, (kind, colour) in enumerate(zip(EventType, ("#b08a00", "#2f8a3a", "#3a6fc4", "#c4453a"), strict=True)):
            face.panel((5, 5 + 17 * row, 19, 20 + 17 * row), colour)
            face.write(kind.upper(), 12, 8 + 17 * row, 2.4, "white", room=13)
            face.write(str(card.value(kind)), 11, 14.5 + 17 * row, 8, "white", bold=True)
            if kind == card.main_event:
                face.dot(16.3, 17 + 17 * row, 1.3)
        face.write(f"TB{card.tb}", 40, 69, 4.5, bold=True)
        return face.frame()
    face.panel((5, 5, 58, 14), COLOURS[card.type])
    face.write(type_word(card), 31.5, 9.5, 5, bold=True)
    if isinstance(card, Assist):
        face.art((5, 16, 58, 62))
        face.write(f"Add {card.points} points", 31.5, 68, 5)
        return face.frame()
    face.art((5, 16, 58, 36))
    y = 40
    for heading, sign in (("Favors", 1), ("Penalties", -1)):
        if chosen := [each for each in card.modifiers if each.points * sign > 0]:
            face.write(heading, 7, y, 3.4, anchor="lm", bold=True)
            for each in chosen:
                face.write(f"{each.word}: {each.points:+}", 10, y := y + 4.5, 3.5, anchor="lm")
            y += 5
    if card.home:
        face.write(f"Home club advantage +{card.home}", 31.5, 72, 3.4)
    return face.frame()


def gridded(card, fonts=None):
    """Values two by two, the name over the picture, and modifiers as running text."""
    face = Face(card, "#7a2430", fonts)
    face.art((3, 3, 60, 52))
    face.panel((7, 44, 56, 53), "white", 3, "black")
    face.write(card.name, 31.5, 48.5, 5, bold=True, room=45)
    face.panel((3, 55, 60, 85), "#fffaf0")
    if isinstance(card, Horse):
        for (x, y), kind in zip(((5, 57), (5, 71), (26, 57), (26, 71)), EventType, strict=True):
            face.panel((x, y, x + 19, y + 12), COLOURS[kind], 0, "black")
            face.write(f"{kind[0].upper()} {card.value(kind)}", x + 11.5, y + 6, 6, bold=True)
            if kind == card.main_event:
                face.dot(x + 3, y + 6, 1.4)
        face.write("TB", 52.5, 66, 3.5)
        face.write(str(card.tb), 52.5, 72, 6, bold=True)
    elif isinstance(card, Assist):
        face.write(f"+{card.points} {type_word(card)}", 31.5, 70, 7, bold=True)
    else:
        face.write(type_word(card), 31.5, 60, 4.8, bold=True)
        parts = [f"{word} {points:+}" for word, points in bonuses(card)]
        for row in range(0, len(parts), 2):
            face.write(", ".join(parts[row : row + 2]) + "," * (row + 2 < len(parts)), 31.5, 67 + 2.7 * row, 3.4)
    return face.frame()


_TURN = np.linspace(0, 2 * np.pi, 40, endpoint=False)
_SHAPES = {
    "heart": (np.sin(_TURN) ** 3, np.cos(np.outer(_TURN, (1, 2, 3, 4))) @ (-13, 5, 2, 1) / 15, "#d0284a"),
    "star": (*((0.45 + 0.55 * (np.arange(10) % 2)) * each(_TURN[::4]) for each in (np.sin, np.cos)), "#c98a00"),
    "diamond": (0.7 * np.sin(_TURN[::10]), np.cos(_TURN[::10]), "#2a56c0"),
}


def with_symbols(card, fonts=None):
    """A name, a saying, and a row of small symbols."""
    face = Face(card, "#f6e9f7", fonts)
    face.write(card.name, 31.5, 8, 6, bold=True)
    face.art((4, 14, 59, 60))
    words = card.message.split()
    for row in (0, 1):
        face.write(" ".join(words[4 * row : 4 * row + 4]), 31.5, 65 + 5 * row, 3.6)
    across, down, colour = _SHAPES[card.symbol]
    for place in range(card.count):
        outline = np.column_stack([9 + 7 * place + 2.4 * across, 80 + 2.4 * down]) * PER_MM
        face.pen.polygon(outline.ravel().tolist(), colour)
    return face.frame()


def photograph(faces, seed=0, per_mm=6.5, columns=5, **settings):
    """Up to 20 faces in loose rows, some upside down. Gives the photo, and the middle of each card in it."""
    chance = random.Random(seed)
    columns = min(columns, len(faces))
    rows = -(-len(faces) // columns)
    laid = []
    for place, face in enumerate(faces):
        x = 76 * (place % columns - (columns - 1) / 2) + chance.uniform(-1.5, 1.5)
        y = 100 * (place // columns - (rows - 1) / 2) + chance.uniform(-1.5, 1.5)
        upright = face if face.shape[0] > face.shape[1] else np.rot90(face).copy()
        laid.append(Laid(upright, x, y, chance.uniform(-4, 4) + 180 * (chance.random() < 0.2)))
    width, height = 76 * columns + 70, 100 * rows + 50
    camera = Camera((round(width * per_mm), round(height * per_mm)), width, **{"tilt": 8, "jpeg": 85} | settings)
    return camera.photograph(laid), [camera.project(each.x, each.y) for each in laid]
