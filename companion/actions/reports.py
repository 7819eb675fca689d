"""What `doctor` reports, for the command and the screen alike."""

from companion.doctor import Finding, examine
from companion.storage.database import StorageError
from companion.storage.history import History


def all_findings() -> list[Finding]:
    database = History.usual().database
    try:
        database.check()
    except StorageError as error:
        return [*examine(), Finding("History", False, error.cause, error.remedy)]
    found = "reads without damage" if database.path.exists() else "has no games yet"
    return [*examine(), Finding("History", True, f"{database.path} {found}")]


def findings_in_words(findings: list[Finding]) -> list[str]:
    lines = []
    for finding in findings:
        mark = "ok  " if finding.ok else "note" if finding.optional else "MEND"
        lines.append(f"{mark} {finding.subject}: {finding.detail}")
        if finding.remedy:
            lines.append(f"     {finding.remedy}")
    return lines
