"""The trophy room's pages in a terminal, for the command and the app alike."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from math import ceil

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from companion.core.cards import counted
from companion.storage.trophies import GIVEN, League, Race, Standing
from companion.storage.trophy_news import Change

NO_GAMES = "No finished games yet. The first one opens the trophy room."
ROSETTE, CUP = "✿", "★"
GOLD = "#ffc83a"
SHELF_COLOURS = {
    "jumper": "#ffe766",
    "hunter": "#2f9e63",
    "dressage": "#b9a6ff",
    "equitation": "#ee6a30",
    GIVEN: "#8fc7ff",
}
"""The cards' own, but for a lighter green that shows on a dark ground."""
_SHOWN = 8
"""Players in the chart and the head-to-head table, which grow with each."""
_COLOURS = ("#ff6f8b", "#5ab0ff", "#6fdc7a", "#c79bff", "#ffa53a", "#4fe0d6", "#ffd633", "#a9aed6")
_CABINET_WIDTHS = 24, 44
_MOST_HONOURS = 3
_NARROWEST_CHART = 16


def pages(league: League, width: int, height: int) -> dict[str, RenderableType]:
    """`height` is the chart's."""
    standings, top = league.standings, league.standings[:_SHOWN]
    colours = dict(zip(league.players, cycle(_COLOURS)))

    def against(record: dict[str, int] | None) -> str:
        return f"{record['wins']}–{record['their_wins']}" if record else "·"

    return {
        "Trophy room": _cabinets(league, colours, width),
        "Records": _table(
            ["Record", "Held by", "With", "Since"],
            ([record.title, record.player, record.words, record.day] for record in league.records),
            words=4,
        ),
        "League": _table(
            ["Player", "Games", "Wins", "Ribbons", "Best bonus pile"],
            (
                [standing.player, standing.games, standing.wins, standing.ribbons, standing.best_bonus_pile or "·"]
                for standing in standings
            ),
        ),
        "Head to head": _table(
            ["Wins against", *(leader.player for leader in top)],
            ([leader.player, *(against(leader.head_to_head.get(other.player)) for other in top)] for leader in top),
        ),
        "Horses": _table(["Horse", "Ribbons"], league.horses),
        "Race": _chart(league.race, colours, width, height),
    }


def change_text(change: Change) -> Text:
    """A player's new prizes and totals on one line, and her news on the next."""
    prizes = [(f"{CUP} ", f"bold {GOLD}")] * change.won
    prizes += [(f"{ROSETTE} ", SHELF_COLOURS[kind]) for kind in change.rosettes]
    news = (f"\n{' '.join(change.news)}", GOLD) if change.news else ""
    return Text.assemble(
        (change.player, f"bold {_COLOURS[change.seat]}"), "  ", *prizes, " · ".join(change.totals), news
    )


def _cabinets(league: League, colours: dict[str, str], width: int) -> Table:
    """Side by side in even rows, and equally tall within a row."""
    standings, console = league.standings, Console()
    rows = ceil(len(standings) / max(1, width // _CABINET_WIDTHS[0]))
    across = ceil(len(standings) / rows) if rows else 1
    outer = min(width // across, _CABINET_WIDTHS[1])
    inner = max(1, outer - 4)
    grid = Table.grid(*(Column(width=outer) for _ in range(across)))
    for first in range(0, len(standings), across):
        contents = {
            own.player: [row for line in _cabinet(league, own, colours, inner) for row in line.wrap(console, inner)]
            for own in standings[first : first + across]
        }
        height = max(map(len, contents.values())) + 2
        grid.add_row(
            *(Panel(Group(*lines), border_style=colours[player], height=height) for player, lines in contents.items())
        )
    return grid


def _cabinet(league: League, standing: Standing, colours: dict[str, str], width: int) -> list[Text]:
    fullest = max(max(other.wins, *other.rosettes.values()) for other in league.standings)
    label_width = max(map(len, ["wins", *league.shelves])) + 1 + len(str(fullest))
    room = max(1, width - label_width - 1)
    gap = " " if 2 * fullest <= room + 1 else ""

    def shelf(kind: str, count: int, mark: str, style: str) -> Text:
        label = f"{kind.capitalize()}{count:>{label_width - len(kind)}} "
        return Text.assemble(label, (gap.join(mark * count) if count <= room else f"{mark * (room - 1)}+", style))

    horse = standing.best_horse
    return [
        Text(f"{standing.rank}. {standing.player}", f"bold {colours[standing.player]}"),
        shelf("wins", standing.wins, CUP, f"bold {GOLD}"),
        *(shelf(kind, standing.rosettes[kind], ROSETTE, SHELF_COLOURS[kind]) for kind in league.shelves),
        Text(),
        *([Text.assemble("Best horse: ", (horse.name, "bold"), f" ({horse.ribbons})")] if horse else []),
        *(Text(honour, GOLD * honour.startswith("★")) for honour in league.honours(standing)[:_MOST_HONOURS]),
    ]


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1) -> Table:
    """So many columns hold `words`, and the rest hold numbers."""
    columns = (
        Column(Text(heading), justify="left" if index < words else "right", overflow="fold")
        for index, heading in enumerate(headings)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    return table


def _chart(race: Race, colours: dict[str, str], width: int, height: int) -> Text:
    """A line for each player, with her name at its end."""
    lines = dict(list(race.totals.items())[:_SHOWN])
    if not lines:
        return Text("The race has not begun.")
    height, most = max(height, len(lines), 2), max(1, *(totals[-1] for totals in lines.values()))
    labels = [f" {totals[-1]} {player}" for player, totals in lines.items()]
    margin = len(str(most)) + 1
    columns = max(_NARROWEST_CHART, width - margin - 2 - max(map(cell_len, labels)))
    grid = [[(" ", "")] * columns for _ in range(height)]
    ends: list[int] = []
    for player, totals in reversed(lines.items()):
        rows = [
            round((1 - _between(totals, column / (columns - 1)) / most) * (height - 1)) for column in range(columns)
        ]
        for column, (before, row) in enumerate(zip([rows[0], *rows], rows, strict=False)):
            for passed in range(row, before + 1):
                piece = "─" if row == before else "╭" if passed == row else "╯" if passed == before else "│"
                grid[passed][column] = piece, colours[player]
        grid[rows[-1]][-1] = "♞", colours[player]
        ends.insert(0, rows[-1])
    beside = [Text()] * height
    for row, label, player in zip(_apart(ends, height), labels, lines, strict=True):
        beside[row] = Text(label, f"bold {colours[player]}")
    scale = [str(most), *[""] * (height - 2), "0"]
    days = race.last_day if race.first_day == race.last_day else f"{race.first_day} to {race.last_day}"
    return Text("\n").join(
        [
            Text(f"The season's race for {race.unit}s", "bold"),
            *(Text.assemble(f"{scale[row]:>{margin}} │", *grid[row], beside[row]) for row in range(height)),
            Text(f"{'':>{margin}} └{'─' * columns}"),
            Text(f"{'':>{margin}}  {counted(race.games, 'game')}, {days}"),
        ]
    )


def _between(totals: Sequence[int], share: float) -> float:
    step, part = divmod(share * (len(totals) - 1), 1)
    return totals[int(step)] * (1 - part) + totals[min(int(step) + 1, len(totals) - 1)] * part


def _apart(rows: Sequence[int], height: int) -> list[int]:
    """Rows from the top down, each moved as little as will give it one of its own."""
    placed: list[int] = []
    for index, row in enumerate(rows):
        placed.append(min(max(row, placed[-1] + 1 if placed else 0), height - len(rows) + index))
    return placed
