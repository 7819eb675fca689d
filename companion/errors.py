"""The one error that users are shown."""

from companion.invocation import respelt


class CompanionError(Exception):
    """Something the user can mend: `cause` says what went wrong and where, `remedy` what to do about it."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        remedy = respelt(remedy)
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy
