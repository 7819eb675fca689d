"""Naming the cards in a photo, and scoring the event in it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from companion.core.cards import Deck, counted
from companion.core.fields import Json
from companion.decks.loading import BUILT_IN, load_deck
from companion.games.horse_show import photo_scoring
from companion.games.horse_show.judging import Verdict
from companion.session.readers import reader_for
from companion.sightings import Reading, Sighting, place_in_words
from companion.sources.photos import READ_AT, load_shrunk
from companion.vision.card_reader import CardReader


def decks_to_scan(deck: Deck | None) -> list[Deck]:
    return [deck] if deck else [load_deck(name) for name in BUILT_IN]


def scanner(deck: Deck | None, progress: Callable[[int, int], None] | None = None) -> CardReader:
    return reader_for(*decks_to_scan(deck), progress=progress)


@dataclass(frozen=True)
class Scan:
    """What was found in one photo."""

    file: str
    size: tuple[int, int]
    scale: float
    """From the picture as it was read to the file's own pixels."""
    reading: Reading
    verdict: Verdict | str
    """The judged event, or the reason why the photo does not hold a whole one."""

    @classmethod
    def of(cls, photo: str, reader: CardReader, host: int | None = None) -> "Scan":
        frame, scale = load_shrunk(Path(photo), READ_AT)
        reading = reader.read(frame)
        return cls(
            photo, (frame.shape[1], frame.shape[0]), scale, reading, photo_scoring.score_photo(reading.sightings, host)
        )

    def report(self) -> Json:
        sightings = self.reading.sightings
        report: Json = {
            "file": self.file,
            "cards": [
                {
                    "id": sighting.card.id,
                    "name": sighting.card.name,
                    "center": self._center(sighting),
                    "by": "qr" if sighting.by == "qr" else "art",  # Also for a printed face whose code is hidden.
                    "copy": sighting.copy or None,
                }
                for sighting in sightings
                if sighting.card
            ],
            "other_codes": list(self.reading.other_codes),
            "unknown": [
                {"center": self._center(sighting), "candidates": [card.id for card in sighting.candidates]}
                for sighting in sightings
                if not sighting.card
            ],
        }
        return report | {"event": photo_scoring.report(self.verdict) if isinstance(self.verdict, Verdict) else None}

    def lines(self) -> list[str]:
        sightings, verdict = self.reading.sightings, self.verdict
        lines = [
            self._line(sighting)
            for sighting in sorted(sightings, key=lambda sighting: (not sighting.card, sighting.center))
        ]
        lines += [f"another code: {text!r}" for text in self.reading.other_codes]
        if isinstance(verdict, Verdict):
            lines += photo_scoring.story(verdict)
        elif verdict:
            lines.append(f"Not scored: {verdict}")
        named = sum(sighting.card is not None for sighting in sightings)
        return [f"{self.file}: {counted(named, 'card')}", *(f"  {line}" for line in lines)]

    def _line(self, sighting: Sighting) -> str:
        place = place_in_words(sighting.center, self.size)
        if sighting.card:
            return f"{sighting.card.name} ({sighting.card.id}), {place}"
        maybe = " or ".join(card.name for card in sighting.candidates)
        return f"an unknown card, {place}" + (f": perhaps {maybe}" if maybe else "")

    def _center(self, sighting: Sighting) -> list[int]:
        return [round(value * self.scale) for value in sighting.center]
