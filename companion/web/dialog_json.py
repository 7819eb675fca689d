"""A menu or a form as a phone gets it, which is without whatever is only for the laptop."""

import unicodedata
import zlib

from companion.core.fields import Json
from companion.errors import CompanionError
from companion.frames import Frame
from companion.session.dialogs import Choice, Dialog, Field, Form, Illustration, Menu, Number, Photo, Pick, Text, Tick


def described(dialog: Dialog, revision: str) -> Json:
    return {
        "revision": revision,
        "title": dialog.title,
        "text": dialog.text,
        "fields": list(map(_field_json, fields_of(dialog))),
        "choices": list(map(_choice_json, choices_of(dialog))),
        "pictures": list(map(_picture_json, dialog.pictures if isinstance(dialog, Menu) else ())),
    }


def choices_of(dialog: Dialog) -> list[Choice]:
    return [choice for choice in dialog.choices if not choice.laptop_only]


def fields_of(dialog: Dialog) -> list[Field]:
    return [field for field in dialog.fields if not field.laptop_only] if isinstance(dialog, Form) else []


def frames_of(dialog: Dialog) -> list[Frame]:
    if isinstance(dialog, Menu):
        return [picture.frame for picture in dialog.pictures]
    return [field.value for field in fields_of(dialog) if isinstance(field, Photo) and field.value is not None]


def name_of(frame: Frame) -> str:
    step = max(1, max(frame.shape) // 200)
    return f"{zlib.crc32(frame[::step, ::step].tobytes()):08x}"


def value_sent(field: Field, sent: object) -> object:
    """An option is sent by its label, since its value may be a path or a stream's address."""
    match field, sent:
        case Pick(), str(label) if label in _options(field):
            return field.options[label]
        case Text(), str(text) if not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            return text
        case Tick(), bool():
            return sent
        case Photo(), _ if not isinstance(sent, str | int):
            return sent
        case Number(), int() if not isinstance(sent, bool):
            return sent
    raise CompanionError(f"{field.label} cannot be that.", "Choose it again.")


def _options(field: Pick) -> list[str]:
    options = field.options.items()
    return [label for label, value in options if value == field.value or value not in field.laptop_options]


def _field_json(field: Field) -> Json:
    json: Json = {"kind": type(field).__name__.lower(), "key": field.key, "label": field.label, "value": field.value}
    match field:
        case Pick():
            chosen = next(label for label, value in field.options.items() if value == field.value)
            json |= {"value": chosen, "options": _options(field)}
        case Text():
            json |= {"hint": field.hint, "known": dict(field.known), "only_known": field.only_known, "many": field.many}
        case Number():
            json |= {"least": field.least, "most": field.most, "step": field.step}
        case Photo():
            json["value"] = "" if field.value is None else _url(field.value)
    return json


def _choice_json(choice: Choice) -> Json:
    does = "link" if choice.link else "photo" if choice.on_photo else "press" if choice.do else ""
    return {"label": choice.label, "detail": choice.detail, "look": choice.look, "does": does, "link": choice.link}


def _picture_json(picture: Illustration) -> Json:
    outlines = [vars(outline) for outline in picture.outlines]
    return {"url": _url(picture.frame), "description": picture.description, "outlines": outlines, "tap": picture.tap}


def _url(frame: Frame) -> str:
    return f"photos/{name_of(frame)}.jpg"
