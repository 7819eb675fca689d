"""Each game keeps to its own folder, and each of its messages is whole."""

import ast
import inspect
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest

import companion
from companion.core.announcements import Announcement, Kind
from companion.core.prompts import Prompt
from companion.core.questions import Offer, Topic
from companion.games.registry import DEFINITIONS
from companion.simulation.demos import DEMOS
from companion.tui.boards.by_game import BOARDS

SOURCE = Path(companion.__file__).parent


def descendants(base):
    return [cls for child in base.__subclasses__() for cls in (child, *descendants(child))]


def names_in(path):
    """The modules that a file imports, and its texts."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (*node.module.split("."), *(alias.name for alias in node.names))
        elif isinstance(node, ast.Constant):
            yield node.value


def test_every_message_has_its_text_and_every_announcement_its_kind():
    for module in pkgutil.walk_packages(companion.__path__, "companion."):
        if module.name.endswith((".messages", ".notices")):
            import_module(module.name)
    messages = [cls for base in (Announcement, Prompt, Topic) for cls in descendants(base) if cls is not Offer]
    assert len(messages) > 50 and not list(filter(inspect.isabstract, messages))
    assert {cls.kind for cls in descendants(Announcement)} == set(get_args(Kind))


@pytest.mark.parametrize("key", DEFINITIONS)
def test_every_game_has_all_its_parts(key):
    definition = DEFINITIONS[key]
    assert not inspect.isabstract(definition.referee("table")) and definition.kit().game is definition.rules
    assert definition.course().welcome and key in BOARDS and key in DEMOS


@pytest.mark.parametrize("key", DEFINITIONS)
def test_few_files_outside_a_games_own_depend_on_it(key):
    folder = key.replace("-", "_")
    others = [path for path in SOURCE.rglob("*.py") if folder not in (*path.parts, path.stem)]
    naming = [path.relative_to(SOURCE).as_posix() for path in others if {key, folder} & set(names_in(path))]
    assert len(naming) <= 8, naming
