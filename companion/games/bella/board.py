"""What Bella's Game shows of itself."""

from dataclasses import dataclass

from companion.core.board import Details, ShownCard


@dataclass(frozen=True)
class BellaDetails(Details):
    card: ShownCard | None
    message: str
