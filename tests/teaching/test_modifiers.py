"""The ways in which an event card may word its favours and penalties."""

import re

import numpy as np
import pytest

from companion.teaching.fields.modifiers import Vocabulary, read_modifiers
from companion.vision.text.card_text import CardText, Word
from companion.vision.text.models import Box
from devtools.simulation.boxes import box_of_cards

HORSES = Vocabulary(box_of_cards(1)[:32])


def read(printed):
    """Rows are parted by a slash."""
    lines = tuple(
        tuple(
            Word(word[0], Box(10 * word.start(), 30 * row, 10 * word.end(), 30 * row + 20), 1)
            for word in re.finditer(r"\S+", line)
        )
        for row, line in enumerate(printed.split(" / "))
    )
    return read_modifiers(CardText(np.zeros((704, 504, 3), np.uint8), lines), (), HORSES)


@pytest.mark.parametrize(
    "printed",
    [
        "Ivy +2 / Old Tom +2 / grey −1",
        "+2 Ivy / +2 OLD TOM / -1 grey horses / E-12 / © 1998 -3",
        "Ivy +2, Old / Tom +2, grey -1",
        "Ivy, Old Tom +2 / grey -1",
        "Favor +2: Ivy, Old Tom / Penalty -1: grey",
        "Favor +2 / Ivy / Old Tom / Penalty -1 / grey",
        "Favors: Ivy 2, Old Tom 2 / Penalties: grey 1",
        "FAVOR           PENALTY / Ivy 2 / Old Tom 2       grey 1",
        "Add 2 points for Ivy and Old Tom. / Subtract 1 for grey horses.",
        "Ivy or Old Tom gains 2. Grey horses lose 1.",
    ],
)
def test_each_wording_gives_the_same_modifiers(printed):
    fields = read(f"{printed} / Home club advantage: +3")
    assert fields["modifiers"][:2] == ("Ivy +2; Old Tom +2; grey -1", True)
    assert fields["home"][:2] == ("3", True)


@pytest.mark.parametrize(
    "printed", ["Ivy +2 / grey 1", "Favor and penalty points / grey 1", "+2 Ivy / grey", "Ivy +2 / Old Tim -1"]
)
def test_a_lost_sign_or_number_and_a_misread_name_are_marked(printed):
    assert not read(printed)["modifiers"].sure
