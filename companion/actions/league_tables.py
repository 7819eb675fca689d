"""The league as tables and a chart, for the terminal and the app alike."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from companion.core.cards import EventType
from companion.storage.standings import League, Standing

NO_GAMES = "No finished games yet."
_SHOWN = 8
"""Players in the chart and the head-to-head table, which grow with each."""
_MARKS = "●■▲◆★✚○□"
_COLOURS = ("#ffd633", "#7fd46b", "#8fc7ff", "#ff9c94", "#c9a5f7", "#ffb85c", "#6fe0d2", "#f4f0e6")


def pages(league: League, width: int, height: int) -> dict[str, RenderableType]:
    standings, top = league.standings, league.standings[:_SHOWN]

    def against(record: dict[str, int] | None) -> str:
        return f"{record['wins']}–{record['their_wins']}" if record else "·"

    return {
        "League": _table(
            ["Player", "Games", "Wins", "Ribbons", "Best bonus pile"],
            (
                [standing.player, standing.games, standing.wins, standing.ribbons, standing.best_bonus_pile or "·"]
                for standing in standings
            ),
        ),
        "Ribbons": _ribbons(standings),
        "Head to head": _table(
            ["Wins against", *(leader.player for leader in top)],
            ([leader.player, *(against(leader.head_to_head.get(other.player)) for other in top)] for leader in top),
        ),
        "Horses": _table(["Horse", "Ribbons"], league.horses),
        "Ribbons over time": _chart(league, width, height),
    }


def _ribbons(standings: list[Standing]) -> Table:
    """By type. Those that the table gave for an unread event have none, and get a column when there are any."""
    headings = ["Player", *(kind.capitalize() for kind in EventType)]
    rows = [[standing.player, *standing.ribbons_by_type.values()] for standing in standings]
    given = [standing.ribbons - sum(standing.ribbons_by_type.values()) for standing in standings]
    if any(given):
        return _table([*headings, "By the table"], ([*row, count] for row, count in zip(rows, given, strict=True)))
    return _table(headings, rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    columns = (Column(Text(heading), justify="right" if index else "left") for index, heading in enumerate(headings))
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    return table


def _chart(league: League, width: int, height: int) -> Text:
    lines = dict(list(league.ribbons_over_time.items())[:_SHOWN])
    if not lines:
        return Text("No ribbons yet.")
    most, columns = max(totals[-1] for totals in lines.values()), max(24, width - 9)
    grid = [[(" ", "")] * columns for _ in range(height)]
    legend = Text()
    for index, (player, totals) in enumerate(lines.items()):
        legend.append(f"{_MARKS[index]} {player} {totals[-1]}   ", _COLOURS[index])
        totals = [0, *totals]
        # Players take turns at the columns, so that level scores hide nobody.
        for column in range(index, columns, len(lines)):
            day, part = divmod(column * (len(totals) - 1), columns - 1)
            total = totals[day] + (totals[min(day + 1, len(totals) - 1)] - totals[day]) * part / (columns - 1)
            grid[height - 1 - round(total / most * (height - 1))][column] = _MARKS[index], _COLOURS[index]
    labels = [str(most), *[""] * (height - 2), "0"]
    rows = [Text.assemble(f"{label:>6} │", *row) for label, row in zip(labels, grid, strict=True)]
    axis = [Text(f"       └{'─' * columns}"), Text(f"        {league.days[0]}{league.days[-1]:>{columns - 10}}")]
    return Text("\n").join([*rows, *axis, legend])
