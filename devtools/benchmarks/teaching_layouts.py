"""More layouts of a Horse Show box, which were drawn after the reader was written, to try it on unseen ones."""

from font_source_sans_pro import font_files_ttf

from companion.core.cards import Assist, EventType, Horse
from devtools.simulation.boxes import COLOURS, Face, type_word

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


def bannered(card):
    """A green border, a small picture, values in a column beside it, and favours and penalties side by side."""
    face = Face(card, "#1f6b3a", (font_files_ttf["SourceSansProSemibold"], font_files_ttf["SourceSansProBlack"]))
    face.panel((3, 3, 60, 85), "#fbfaf4", 2)
    kind = card.main_event if isinstance(card, Horse) else card.type
    face.panel((3, 3, 60, 11), COLOURS[kind], 2)
    face.write(kind.title() if isinstance(card, Horse) else type_word(card), 6, 7, 4.2, anchor="lm")
    face.write(card.name, 31.5, 17, 5.8, bold=True, room=52)
    if isinstance(card, Horse):
        face.art((6, 23, 38, 81))
        face.write(f"TB {card.tb}", 57, 7, 4.2, anchor="rm", bold=True)
        for row, each in enumerate(EventType):
            face.panel((44, 23 + 15 * row, 57, 36 + 15 * row), COLOURS[each], 1, "black")
            face.write(f"{each[0].upper()}{card.value(each)}", 50.5, 29.5 + 15 * row, 6, bold=True)
            if each == kind:
                face.dot(41, 29.5 + 15 * row, 1.3)
    elif isinstance(card, Assist):
        face.art((6, 23, 57, 66))
        face.write(f"+{card.points}", 16, 75, 10, bold=True)
        face.write("extra points", 41, 76, 4.2)
    else:
        face.art((6, 23, 57, 46))
        for x, heading, sign in ((6, "Favor", 1), (33, "Penalty", -1)):
            face.write(heading, x, 51, 3.8, anchor="lm", bold=True)
            for row, each in enumerate(each for each in card.modifiers if each.points * sign > 0):
                face.write(f"{each.points:+} {each.word}", x, 56.5 + 5 * row, 3.5, anchor="lm", room=25)
        if card.home:
            face.write(f"Home club +{card.home}", 31.5, 80.5, 3.8)
    return face.frame()
