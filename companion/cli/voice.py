"""The command that sets up the caller's voice."""

from typing import Annotated

import typer

from companion.cli.output import examples, say, warn
from companion.errors import CompanionError

commands = typer.Typer()


@commands.command(epilog=examples("voice", "voice --name Niamh=Neev", "voice --use natural", "voice --use system"))
def voice(
    use: Annotated[
        str | None,
        typer.Option(metavar="VOICE", help="system, natural (a 64 MB download), a Piper voice's name, or its folder."),
    ] = None,
    name: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=SOUND", help="Spell a player's name as it sounds. With no sound, forget it."),
    ] = None,
) -> None:
    """Hear the caller, choose its voice, or tell it how a name is said."""
    from companion.storage.settings import recall
    from companion.voice import pronunciation, voices

    spelt = [pair.partition("=") for pair in name or []]
    for player, equals, _ in spelt:
        if not equals:
            raise CompanionError(f"{player[:40]!r} does not say how the name sounds.", "Write it as Niamh=Neev.")
    for player, _, sound in spelt:
        pronunciation.spell(player, sound)
    say(*(f"{player.title()} is said as {sound}." for player, sound in pronunciation.spellings().items()))
    if use is not None:
        say(f"Games will be called by {voices.choose(use)}.")
    if not recall("sound", True):
        warn("Sound is turned off. Run 'companion --sound voice' to turn it on and hear the caller.")
        return
    greeting = pronunciation.greeting([player.strip() for player, _, _ in spelt])
    try:
        say(f'That was {voices.say_now(greeting)}, saying "{greeting}"')
    except CompanionError as error:
        warn(error)
