"""What the caller says and the scoreboard shows during a trace. No command prints these, so this goes inside."""

from contextlib import closing
from pathlib import Path

from companion.session.commands import SetAddFirst, SetCoach
from companion.session.count_session import CountSession
from companion.session.game_session import GameSession
from companion.session.trace_file import TraceFile
from companion.voice.script import Script
from devtools.corpus.workspace import json_lines


def spoken_and_shown(game, path, *, add_first):
    """For each update: the parts of the snapshot that it changes, and the sentences that it gives the voice."""
    trace, updates = TraceFile(Path(path)), []
    session = CountSession(trace.deck(), trace.players()) if game == "count" else GameSession.replay(trace, game)
    script = Script(session.snapshot, session.deck)
    session.subscribe(updates.append, essential=True)
    with closing(session):
        if game != "count":
            session.send(SetCoach(True))
            session.send(SetAddFirst(add_first))
        for _ in session.read(trace):
            pass
    lines, before = [], {}
    for update in updates:
        snapshot = update.snapshot.to_json()
        snapshot["revision"] = snapshot["revision"].rpartition("-")[2]  # The rest is drawn by chance.
        lines += ["", *_changes(before, snapshot), *_speech(script.passage_for(update))]
        before = snapshot
    return lines


def _changes(before, after, path=""):
    if before == after:
        return []
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        return [line for key in after for line in _changes(before[key], after[key], f"{path}.{key}")]
    if isinstance(before, list | tuple) and isinstance(after, list | tuple) and len(before) == len(after):
        pairs = enumerate(zip(before, after, strict=True))
        return [line for index, pair in pairs for line in _changes(*pair, f"{path}[{index}]")]
    return json_lines(after, path)


def _speech(passage):
    if passage.chime:
        yield "chime"
    for utterance in passage.utterances:
        manner = "interrupt" if utterance.urgent else "say"
        yield f"{manner}: {utterance.text}" if utterance.text else f"pause {utterance.pause_seconds:g} s"
