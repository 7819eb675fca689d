"""A deck's or this machine's health, in words."""

from companion.decks.checking import Checked
from companion.doctor import Finding, examine
from companion.rules.cards import counted
from companion.storage.database import StorageError
from companion.storage.history import History


def deck_summary(checked: Checked) -> str:
    deck, faults = checked.deck, checked.faults
    if faults:
        return f"{deck.name} has {counted(len(faults), 'fault')}, and cannot be used until they are mended."
    return f"{deck.name} is a sound {deck.kind} deck of {counted(len(deck), 'card')}."


def all_findings() -> list[Finding]:
    database = History.usual().database
    try:
        database.check()
    except StorageError as error:
        return [*examine(), Finding("History", False, error.cause, error.remedy)]
    return [*examine(), Finding("History", True, str(database.path))]


def findings_in_words(findings: list[Finding]) -> list[str]:
    lines = []
    for finding in findings:
        mark = "ok  " if finding.ok else "note" if finding.optional else "MEND"
        lines.append(f"{mark} {finding.subject}: {finding.detail}")
        if finding.remedy and not finding.ok:
            lines.append(f"     {finding.remedy}")
    return lines
