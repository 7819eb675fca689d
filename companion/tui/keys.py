"""Keys that work on any keyboard: without Fn, with Caps Lock on, and in another alphabet's layout."""

import sys

from textual.binding import Binding

_TWINS = dict(enumerate("gleknobsp", 1))
"""For each F key, the letter that does the same with Ctrl. A MacBook's F keys need Fn."""
_US_LAYOUT = "qwertyuiopasdfghjklzxcvbnm"
_LAYOUTS = (
    "йцукенгшщзфывапролдячсмить",  # Russian
    "йцукенгшщзфівапролдячсмить",  # Ukrainian
    ";ςερτυθιοπασδφγηξκλζχψωβνμ",  # Greek
    "/'קראטוןםפשדגכעיחלךזסבהנמצ",  # Hebrew
    "ضصثقفغعهخحشسيبلاتنمئءؤر ىة",  # Arabic
)
_ON_THE_SAME_KEY = {
    letter: latin for layout in _LAYOUTS for letter, latin in zip(layout, _US_LAYOUT, strict=True) if letter.isalpha()
}


def function_key(number: int, action: str, description: str, *, tooltip: str = "", show: bool = True) -> Binding:
    """An F key and its twin. It goes before a text box's own use of that Ctrl key."""
    keys, shown = f"f{number},ctrl+{_TWINS[number]}", key_name(number).replace("Ctrl+", "^")
    return Binding(keys, action, description, show=show, key_display=shown, priority=True, tooltip=tooltip)


def key_name(number: int) -> str:
    """Of an F key and its twin, the one that is easier to press on this computer."""
    return f"Ctrl+{_TWINS[number].upper()}" if sys.platform == "darwin" else f"F{number}"


def plain_key(key: str) -> str:
    """The name that bindings know a key by: "S" and "ы" are "s", and "ctrl+я" is "ctrl+z"."""
    *modifiers, letter = key.split("+")
    if len(letter) != 1:
        return key
    return "+".join([*modifiers, _ON_THE_SAME_KEY.get(letter.lower(), letter.lower())])
