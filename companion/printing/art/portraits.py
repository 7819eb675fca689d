"""A card's own horse, whole or as a head, which is the same on every edition of its face."""

from dataclasses import replace
from random import Random

from companion.core.cards import EventType, Horse
from companion.printing.art import anatomy
from companion.printing.art.coats import coat_for
from companion.printing.art.emblems import RIBBON_BLUE
from companion.printing.art.horses import draw_horse
from companion.printing.art.scenery import WINDOW, draw_fence
from companion.printing.pen import INK, SUBJECT, Pen
from companion.printing.shapes import oval

_STANCES = {
    EventType.JUMPER: (anatomy.JUMP, anatomy.JUMP, anatomy.GALLOP),
    EventType.HUNTER: (anatomy.CANTER, anatomy.GALLOP, anatomy.JUMP),
    EventType.DRESSAGE: (anatomy.TROT, anatomy.EXTENDED_TROT, anatomy.REAR),
    EventType.EQUITATION: (anatomy.PRANCE, anatomy.TROT, anatomy.CANTER),
}
_HORSE_SCALE = 0.195
_SHRUNK_TO_FIT = {anatomy.JUMP: 0.91, anatomy.REAR: 0.9, anatomy.CANTER: 0.97}
_FAIRY_MANES = ("#ff9ccb", "#b99af7", "#6fd6d0", "#8fbcff", "#ffd166")
_BOW = "M 0 0 C 9 -10 10 8 0 0 L 4.4 8 L 1.6 7.4 L 0 2 L -1.6 7.4 L -4.4 8 L 0 0 C -10 8 -9 -10 0 0 Z"
_HEADS = tuple(
    replace(anatomy.PRANCE, neck=neck, head=head, windswept=windswept)
    for neck, head, windswept in ((-6, 52, False), (-10, 62, False), (-8, 56, True), (-12, 48, False))
)


def draw_whole_horse(pen: Pen, horse: Horse, chance: Random, colour: str) -> None:
    """On the ground of a picture window. `colour` is that of its saddle cloth, if it wears one."""
    stance = chance.choice(_STANCES[horse.main_event])
    scale = _HORSE_SCALE * _SHRUNK_TO_FIT.get(stance, 1)
    ground = WINDOW.height - 2.4
    pen.fill(oval(29, ground, 13, 1.1), INK, 0.16)
    if stance is anatomy.JUMP:
        with pen.at(37.5, ground + 0.6, 1.25):
            draw_fence(pen, chance.choice(("#e8384f", RIBBON_BLUE, "#17a08f")))
    cloth = colour if chance.random() < 0.4 else ""
    with pen.at(30.5, ground - anatomy.GROUND * scale, scale), pen.sparing(SUBJECT):
        draw_horse(pen, stance, coat_for(horse.tags, chance), chance, cloth)


def draw_head(pen: Pen, chance: Random, bow: str) -> None:
    """It looks to the left, with its poll at the origin."""
    coat = coat_for((), chance)
    if chance.random() < 0.5:
        coat = replace(coat, hair=chance.choice(_FAIRY_MANES))
    stance = chance.choice(_HEADS)
    poll = anatomy.figure(stance).head
    with pen.at(0, 0, 0.39, mirrored=True), pen.at(-poll.x, -poll.y):
        draw_horse(pen, stance, coat, chance)
        if chance.random() < 0.5:
            with pen.at(poll.x - 9, poll.y + 3, turn=-20):
                pen.outlined(_BOW, bow, 0.6)
                pen.outlined(oval(0, 0, 1.7), bow, 0.6)
