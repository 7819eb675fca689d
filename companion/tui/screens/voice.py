"""The form in which a family chooses the caller's voice, and spells how its names are said."""

from collections.abc import Sequence

from companion.dragged import unquoted
from companion.session.dialogs import Form, Text, Values
from companion.tui.base import BaseApp
from companion.tui.screens.jobs import JobScreen, Progress
from companion.voice import pronunciation, voices

_HINT = "The voice is system, natural or a Piper voice's folder. Spell a name as it sounds, such as Neev for Niamh."


def voice_form(app: BaseApp, players: Sequence[str]) -> Form:
    spellings, voice = pronunciation.spellings_for(players), voices.chosen()

    def greet(*, in_new_voice: bool) -> None:
        if caller := app.devices.caller:
            if in_new_voice:
                caller.change_voice()
            caller.say(pronunciation.greeting(players))

    def accept(values: Values) -> JobScreen | None:
        wanted, *spelt = values.values()
        for (player, before), spelling in zip(spellings.items(), spelt, strict=True):
            if spelling != before:
                pronunciation.spell(player, spelling)

        def change_voice(_: Progress) -> list[str]:
            name = voices.choose(unquoted(wanted) or voices.SYSTEM)
            greet(in_new_voice=True)
            return [f"Games will be called by {name}."]

        if wanted != voice:
            return JobScreen("Voice", change_voice)
        greet(in_new_voice=False)
        return None

    fields = [Text("Voice", voice), *(Text(f"Say {player} as", spelling) for player, spelling in spellings.items())]
    return Form("Voice and names", fields, accept, _HINT)
