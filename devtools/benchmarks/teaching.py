"""How well a whole box is read from three photos, and how many keys it takes to teach it.

Run it as `python -m devtools.benchmarks.teaching [--keys] [LAYOUT ...]`. The cards are our own drawings, and
the photos are simulated. The peer for keystrokes is typing each card's values on one line.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from companion.teaching.deck_teacher import DeckTeacher
from companion.teaching.spreads import the_one_card
from companion.tui.screens.teach import TeachScreen
from devtools.benchmarks.teaching_layouts import bannered, plated, rosetted
from devtools.driving.app import running
from devtools.driving.parent import Spreads, form_of, is_same, teach_all
from devtools.simulation import boxes

SCENES = {
    boxes.lettered: {"cloth": "wood"},
    boxes.listed: {"cloth": "light", "per_mm": 5},
    boxes.cornered: {"cloth": "patterned", "tilt": 15},
    boxes.sidebar: {"cloth": "dark", "per_mm": 5, "glare": 0.25},
    boxes.gridded: {"cloth": "wood", "per_mm": 4, "tilt": 15},
    rosetted: {"cloth": "light", "per_mm": 5, "tilt": 18, "turn": 3, "glare": 0.2},
    plated: {"cloth": "dark", "per_mm": 4.5, "tilt": 12, "warmth": 0.25, "brightness": 0.8},
    bannered: {"cloth": "wood", "per_mm": 5, "tilt": 20, "turn": -5, "glare": 0.3, "blur": 1.1},
}
LAYOUTS = {layout.__name__: layout for layout in SCENES}


def fields(cards, layout, spreads, deck, scene):
    """`teach --json`, with the first card of each kind taught."""
    teacher = DeckTeacher(str(deck))
    examples = {type(card): card for card in reversed(cards)}.values()
    teacher.add([(form_of(card), the_one_card(boxes.photograph([layout(card)], **scene)[0])) for card in examples])
    command = [sys.executable, "-m", "companion", "teach", deck, "--source", spreads.folder, "--json"]
    before = os.times().children_user
    proposals = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    counts = Counter({"to find": len(cards) - len(examples), "CPU seconds": round(os.times().children_user - before)})
    for each in proposals:
        card = spreads.card_at(Path(each["file"]).name, each["center"])
        counts["taught already" if card in examples else "found"] += 1
        for column, truth in form_of(card).items():
            if column != "tags":  # most layouts do not print them
                read, marked = each["row"].get(column, ""), column in each["unsure"]
                right = is_same(read, truth)
                counts.update({"fields": 1, "right": right, "marked": marked, "wrong unmarked": not (right or marked)})
                if marked or not right:
                    print(f"  {card.name}, {column}: {read!r}{'?' * marked} for {truth!r}")
    return dict(counts)


async def keystrokes(cards, spreads, deck):
    """On the real screen, starting from an empty deck."""
    teacher = DeckTeacher(str(deck))
    async with running(lambda: TeachScreen(teacher, str(spreads.folder))) as pilot:
        keys = await teach_all(pilot, spreads, patience=600)
    taught = {card.name: form_of(card) for card in teacher.deck}
    truths = [(card.name, column, cell) for card in cards for column, cell in form_of(card).items() if column != "tags"]
    wrong = sum(not is_same(taught.get(name, {}).get(column, "?"), cell) for name, column, cell in truths)
    typed = sum(len(cell[:1] if column in ("kind", "event") else cell) + 1 for _, column, cell in truths if cell)
    return {"cards": len(taught), "keys": keys, "keys to type them all": typed, "wrong fields saved": wrong}


def main():
    for name in [each for each in sys.argv[1:] if each != "--keys"] or LAYOUTS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["COMPANION_HOME"] = folder
            cards, layout, deck = boxes.box_of_cards(seed=2), LAYOUTS[name], Path(folder, "ours", "deck.csv")
            spreads = Spreads(cards, layout, Path(folder, "photos"), **SCENES[layout])
            if "--keys" in sys.argv:
                print(name, asyncio.run(keystrokes(cards, spreads, deck)), flush=True)
            else:
                print(name, fields(cards, layout, spreads, deck, SCENES[layout]), flush=True)


if __name__ == "__main__":
    main()
