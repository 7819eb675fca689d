"""Two more layouts of a Horse Show box. They were drawn last, and nothing has been tuned on them."""

from font_source_sans_pro import font_files_ttf

from companion.rules.cards import Assist, EventType, Horse
from tests.teaching.boxes import COLOURS, Face, type_word

_ITALIC = font_files_ttf["SourceSansProIt"], font_files_ttf["SourceSansProBlackIt"]


def rosetted(card):
    """Italics on sky blue, values in discs down both sides of the picture, and modifiers as sentences."""
    face = Face(card, "#cfe6f7", _ITALIC)
    face.write(card.name, 31.5, 8, 6, "#12305e", bold=True)
    if isinstance(card, Horse):
        face.art((17, 15, 46, 70))
        for (x, y), kind in zip(((8.5, 28), (8.5, 55), (54.5, 28), (54.5, 55)), EventType, strict=True):
            face.dot(x, y, 6.5, COLOURS[kind])
            face.write(f"{kind[0].upper()}{card.value(kind)}", x, y, 6, bold=True)
            if kind == card.main_event:
                face.dot(x, y + 9.5, 1.4)
        face.write(f"Tie-breaker score {card.tb}", 31.5, 79, 4.2)
    elif isinstance(card, Assist):
        face.art((8, 15, 55, 58))
        face.write(f"{type_word(card)} assist", 31.5, 66, 5, bold=True)
        face.write(f"Extra points: {card.points}", 31.5, 77, 5)
    else:
        face.write(type_word(card), 31.5, 17, 5)
        face.art((8, 22, 55, 48))
        lines = [f"{each.word} {'gains' if each.points > 0 else 'loses'} {abs(each.points)}" for each in card.modifiers]
        for row, line in enumerate(lines + [f"The home club gains {card.home}"] * bool(card.home)):
            face.write(line, 31.5, 54 + 6 * row, 4)
    return face.frame()


def plated(card):
    """A picture out to the edges, values in a row at the top, and the name on a dark plate at the foot."""
    face = Face(card, "white")
    face.art((0, 0, 63, 88))
    face.panel((4, 75, 59, 85), "#1d1d1d", 2)
    face.write(card.name.upper(), 31.5, 80, 5, "#ffd95e", bold=True, room=50)
    if isinstance(card, Horse):
        for place, kind in enumerate(("hunter", "jumper", "dressage", "equitation")):
            face.panel((3.5 + 14 * place, 3, 17.5 + 14 * place, 17), COLOURS[kind], 0, "white")
            face.write(f"{kind[0].upper()}{card.value(kind)}", 10.5 + 14 * place, 8.5, 6, bold=True)
            if kind == card.main_event:
                face.dot(10.5 + 14 * place, 14, 1.2)
        face.panel((4, 65, 22, 73), "white", 2)
        face.write(f"TB {card.tb}", 13, 69, 4.6, bold=True)
        return face.frame()
    face.panel((3.5, 3, 59.5, 14), COLOURS[card.type], 0, "white")
    face.write(type_word(card).upper(), 31.5, 8.5, 5.5, bold=True)
    if isinstance(card, Assist):
        face.dot(31.5, 60, 9, "white")
        face.write(f"+{card.points}", 31.5, 60, 10, bold=True)
        return face.frame()
    face.panel((4, 40, 59, 73), "#fffdf2", 2)
    lines = [(each.points, each.word) for each in sorted(card.modifiers, key=lambda each: -each.points)]
    for row, (points, word) in enumerate(lines + [(card.home, "if you are the home club")] * bool(card.home)):
        face.write(f"{points:+} {word}", 7, 44.5 + 6 * row, 4, anchor="lm")
    return face.frame()
