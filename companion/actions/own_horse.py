"""Makes a card of a child's drawing, and adds it to the family's deck."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from companion.actions.viewer import open_in_viewer
from companion.core.cards import SHOW_DECK, Card, EventType, Horse, counted, fold
from companion.decks.allowance import Allowance
from companion.errors import CompanionError
from companion.frames import Frame
from companion.printing.art.coats import COATS
from companion.printing.faces import render_face
from companion.printing.paper import paper_named
from companion.printing.sheets import Style, check_text, write_pdf
from companion.session.dialogs import Choice, Field, Form, Illustration, Menu, Number, Photo, Pick, Remark, Text, Values
from companion.session.game_setup import usual_deck
from companion.storage import settings
from companion.teaching.deck_teacher import DeckTeacher
from companion.vision.drawings import drawing_in

_LONGEST_NAME = 30


def own_horse_form() -> Form:
    """The horse joins the deck of the last Horse Show. The built-in one is never changed, so a copy of it is made."""
    teacher = DeckTeacher(usual_deck(SHOW_DECK) or SHOW_DECK)
    allowance = Allowance.of(teacher.deck)

    def fields(values: Values) -> Iterator[Field]:
        yield Photo("Drawing", prepare=_drawing)
        yield Text("Name")
        for place, kind in enumerate(EventType):
            even_share = (allowance.points + 3 - place) // 4
            yield Number(kind.capitalize(), even_share, allowance.least, allowance.most, name=kind)
        left = _points_left(values, allowance)
        yield Remark("", left or f"All {allowance.points} points are shared out.", name="left")
        yield Pick("Coat", {coat.capitalize(): coat for coat in COATS})
        yield Pick("It is a", {"Mare": "mare", "Gelding": "gelding"})

    def accept(values: Values) -> Menu:
        if values["Drawing"] is None:
            raise CompanionError("There is no photo of the drawing yet.", "Photograph the whole of the paper.")
        name = _new_name(values["Name"], teacher)
        if unfair := _points_left(values, allowance):
            raise CompanionError(unfair)
        cells = {"kind": "horse", "name": name, "event": max(EventType, key=values.__getitem__).value}
        cells |= {kind.value: str(values[kind]) for kind in EventType}
        cells |= {"tb": str(allowance.tb), "tags": f"{values['Coat']}; {values['It is a']}"}
        check_text([Horse("new", name, EventType.JUMPER, (0, 0, 0, 0), 0)])
        return _finished(teacher.add_drawn(cells, values["Drawing"]), teacher)

    hint = "Draw on the kit's last page, or any white paper."
    return Form("Make your own horse", fields, accept, hint, button="Make the card", shared=True)


def _points_left(values: Values, allowance: Allowance) -> str:
    left = allowance.points - sum(values[kind] for kind in EventType)
    if left < 0:
        return f"That is {counted(-left, 'point')} too many. Take some from an event."
    return f"You have {counted(left, 'point')} left to give." if left else ""


def _new_name(name: str, teacher: DeckTeacher) -> str:
    """An event that favours a word would favour a horse of that name."""
    if not 0 < len(name) <= _LONGEST_NAME:
        raise CompanionError("The horse needs a name.", f"Give it one of up to {_LONGEST_NAME} letters.")
    taken = {fold(card.name) for card in teacher.deck}.union(*(horse.words for horse in teacher.deck.all(Horse)))
    if fold(name) in taken:
        raise CompanionError(f"“{name}” already means something in this deck.", "Choose another name.")
    return name


def _drawing(photo: Frame) -> Frame:
    if (drawing := drawing_in(photo)) is None:
        raise CompanionError(
            "No drawing was found in that photo.", "Lay the paper on a darker table, and photograph the whole of it."
        )
    return drawing


def _finished(horse: Card, teacher: DeckTeacher) -> Menu:
    pdf = teacher.path.parent / f"{horse.id}.pdf"
    style = Style(paper_named(settings.recall("paper", "a4")))
    write_pdf(replace(teacher.deck, cards=(horse,)), pdf, style)
    card = Illustration(np.asarray(render_face(horse, dpi=200))[..., ::-1].copy(), f"The card of {horse.name}")
    lines = [f"Its card is in {pdf}.", *open_in_viewer(pdf)]
    lines.append(f"Print it at 100%, cut it out, and play with the deck “{teacher.deck.name}”.")
    choices = [Choice("Done", lambda: None), Choice("Make another", own_horse_form)]
    return Menu(f"{horse.name} has joined your deck", choices, " ".join(lines), pictures=[card])
