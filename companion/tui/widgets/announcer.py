"""The foot of the table screen: the last news, the coach, what to do next, and any question with its answers."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button

from companion.core.announcements import Kind
from companion.session.base import Said
from companion.session.snapshot import Snapshot
from companion.tui.keys import key_name
from companion.tui.theme import CREAM, GOLD, GREEN, RED, VIOLET
from companion.tui.widgets.coach_panel import CoachPanel
from companion.tui.widgets.words import Words

_MOST_ANSWERS = 7
_SHORTEST_ASIDE = 24
"""Where room is short, a question that holds nothing up is cut to this before its answers are."""
_BUTTON_FRAME = 5
"""The columns that a button takes besides its answer: its number, padding and margin."""
_MARKS: dict[Kind, tuple[str, str]] = {
    "read": ("✓", CREAM),
    "result": ("★", f"bold {GREEN}"),
    "warning": ("!", f"bold {RED}"),
    "question": ("?", f"bold {GOLD}"),
    "coach": ("»", VIOLET),
}


def news_text(kind: Kind, headline: str, details: str = "") -> Text:
    mark, style = _MARKS[kind]
    return Text.assemble((f"{mark} {headline}", style), details)


def said_text(said: Said, *, whole: bool) -> Text:
    """Unless `whole`, a result goes without the lines that the board shows anyway."""
    headline, *details = said.text.split("\n")
    rest = [f"\n  {line}" for line in details] if whole else [f" {line}" for line in said.announcement.remarks()]
    return news_text(said.kind, headline, "".join(rest))


def latest_news(said: Sequence[Said]) -> Text:
    """Of several announcements at once, the warnings and the last result matter most."""
    results, warnings, reads = ([line for line in said if line.kind == kind] for kind in ("result", "warning", "read"))
    return Text(" ").join(said_text(line, whole=False) for line in results[-1:] + warnings or reads[-1:])


class Announcer(Vertical):
    def compose(self) -> ComposeResult:
        yield Words(id="news")
        yield CoachPanel()
        yield Words(id="prompt")
        with Horizontal(id="answers"):
            yield Words(id="aside")
            for number in range(1, _MOST_ANSWERS + 1):
                button = Button("", compact=True, action=f"screen.answer({number}, 'mouse')")
                button.can_focus, button.display = False, False
                yield button

    def announce(self, news: Text) -> None:
        if news:
            self.query_one("#news", Words).show(news)

    def show(self, snapshot: Snapshot, *, can_teach: bool) -> None:
        question = snapshot.question
        self.query_one(CoachPanel).show(snapshot.coach_line)
        holds = question and question.holds_play
        prompt = news_text("question", question.text) if question and holds else Text(snapshot.prompt, "bold")
        if can_teach and question and question.about_unread_card:
            prompt.append(f" If it is a new card, {key_name(4)} teaches it.")
        self.query_one("#prompt", Words).show(prompt)
        self.set_class(bool(holds), "asking")
        aside = f"{question.text} " if question and not holds else ""
        answers = question.answers if question else ()
        room = self.size.width - 2 - _BUTTON_FRAME * len(answers)
        if len(aside) > (longest := max(_SHORTEST_ASIDE, room - sum(map(len, answers)))):
            aside = f"{aside[: longest - 2]}… "
        self.query_one("#aside", Words).show(aside)
        self.query_one("#aside").display = bool(aside)
        room -= len(aside)
        letters = None if sum(map(len, answers)) <= room or room < len(answers) else room // len(answers)
        for number, button in enumerate(self.query(Button), 1):
            show_button(button, f"{number} {answers[number - 1][:letters]}" if number <= len(answers) else "")


def show_button(button: Button, label: str) -> None:
    """Without a label it is hidden."""
    button.display = bool(label)
    if label and str(button.label) != label:
        button.label = Content(label)
        button.refresh(layout=True)
