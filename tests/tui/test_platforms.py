"""What differs between terminals and systems."""

import os
import subprocess
import sys

import pytest
from rich.color import Color, ColorSystem

from companion.dragged import unquoted
from companion.tui import theme


def test_the_backgrounds_differ_in_256_colours():
    shades = (theme.NIGHT, theme.SURFACE, theme.PANEL, theme.FOCUS)
    assert len({Color.parse(shade).downgrade(ColorSystem.EIGHT_BIT).number for shade in shades}) == len(shades)


@pytest.mark.parametrize("dragged", ['"/My Photos/a.jpg"', "'/My Photos/a.jpg' ", "/My Photos/a.jpg"])
def test_a_dragged_file_loses_its_quotes(dragged):
    assert unquoted(dragged) == "/My Photos/a.jpg"


@pytest.mark.skipif(os.name == "nt", reason="a backslash separates folders there")
@pytest.mark.parametrize("dragged", [r"/Ann\'s\ Photos\ \(2\) ", r"'/Ann'\''s Photos (2)'", "/Ann's Photos (2)"])
def test_a_dragged_file_loses_its_backslashes(dragged):
    assert unquoted(dragged) == "/Ann's Photos (2)"


def test_pipes_are_utf8_whatever_the_code_page():
    done = subprocess.run(
        [sys.executable, "-m", "companion", "play", "horse-show", "--players", "Zoë,美美", "--mode", "keys"],
        input="\ufeffE01\n美美: H01\nZoë: H02\nŁucja: H03\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "美美, Rocket" in done.stdout.decode() and "Łucja" in done.stderr.decode()
