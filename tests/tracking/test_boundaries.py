"""What the tracker may know, and who may write to what it keeps. Import contracts cannot see single names."""

import ast
from dataclasses import FrozenInstanceError, fields
from pathlib import Path

import pytest

import companion
from companion.tracking.landings import Status, Track

SOURCE = Path(companion.__file__).parent
TRACKING = [path for path in SOURCE.glob("tracking/*.py") if path.name != "traces.py"]
REFEREES = [path for folder in ("refereeing", "counting", "games") for path in (SOURCE / folder).rglob("*.py")]


def nodes(paths, kind):
    return [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, kind)]


def test_tracking_knows_no_kind_of_card():
    imports = [node for _, node in nodes(TRACKING, ast.ImportFrom) if node.module.startswith("companion.core")]
    assert {alias.name for node in imports for alias in node.names} == {"Card"}


def test_tracking_knows_no_reader():
    assert [path.name for path, node in nodes(TRACKING, ast.Attribute) if node.attr == "by"] == []
    assert [path.name for path, node in nodes(TRACKING, ast.Constant) if node.value in ("qr", "face", "art")] == []


def test_a_landing_is_frozen(table):
    table.lay("H01")
    table.wait(0.5)
    with pytest.raises(FrozenInstanceError):
        table.landed[0].was_there = True


def test_no_referee_writes_to_a_status_or_a_track():
    kept = {field.name for cls in (Status, Track) for field in fields(cls)}
    writes = [
        f"{path.name}: {ast.unparse(node)}"
        for path, node in nodes(REFEREES, ast.Attribute)
        if isinstance(node.ctx, ast.Store) and node.attr in kept
        if ast.unparse(node.value).rpartition(".")[2] in ("status", "track")
    ]
    assert writes == []
