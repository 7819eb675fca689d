"""Turns a session's updates into what is to be spoken, and keeps track of what has gone out of date."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import get_args

from companion.core.announcements import Announcement
from companion.core.board import Details
from companion.core.cards import Deck
from companion.core.lessons import Tip
from companion.core.prompts import LaySeat, Prompt
from companion.core.speech import ATTENTION, PATIENCE_SECONDS, Call, Phrases, Span
from companion.session.base import Update
from companion.session.snapshot import Ceremony, Snapshot
from companion.voice.pronunciation import spellings_for, spoken_sentences
from companion.voice.speech_queue import Utterance

_SPANS: tuple[Span, ...] = get_args(Span)

_OPENING_SECONDS = 1.0
"""The first prompt waits this long, in case the coach is about to begin."""


@dataclass(frozen=True)
class Passage:
    """What one update asks of the voice."""

    utterances: list[Utterance]
    moments: set[Hashable]
    """Those that are not over."""
    chime: bool = False


class Script:
    """Follows one session."""

    def __init__(self, first: Snapshot, deck: Deck | None) -> None:
        self._deck = deck
        self._phrases = Phrases()
        self._names = spellings_for(first.players)
        self._last = Update(Snapshot(first.game, first.title, moves=first.moves, status=first.status))
        self._spans_ended: Counter[Span] = Counter()
        self._last_prompt: Prompt | None = None
        """Leaving out those for seats, which come and go while the camera finds them."""
        self._tips: list[Tip] = []
        """The coach's last, since the last move."""
        self._question = ""
        """The question that holds play up, as it was spoken."""

    def openings(self) -> list[str]:
        """Sentences that may be needed at any moment."""
        game = self._last.snapshot
        openings = game.details.openings(game.players, self._deck, self._phrases) if game.details and self._deck else []
        return spoken_sentences("\n".join([ATTENTION, *openings]), self._names)

    def passage_for(self, update: Update) -> Passage:
        announcements = [said.announcement for said in update.said]
        tips = [news for news in announcements if isinstance(news, Tip)]
        self._spans_ended.update(set(self._ended_spans(update, announcements)))
        utterances = [
            *(utterance for news in announcements if not isinstance(news, Tip) for utterance in self._news(news)),
            *self._changes(update.snapshot),
            *(utterance for tip in tips for utterance in self._tip(tip)),
        ]
        if isinstance(update.prompt, LaySeat):
            if update.prompt != self._last.prompt:
                utterances += self._called(update.prompt.speech(self._phrases), "seat")
        elif update.prompt != self._last_prompt:
            call = update.prompt.speech(self._phrases) if update.prompt else Call()
            if call.words and not self._last_prompt:
                call = Call(call.words, max(call.after_seconds, _OPENING_SECONDS))
            utterances += [] if any(tip.lasts == "prompt" for tip in tips) else self._called(call, "prompt")
            self._last_prompt = update.prompt
        self._last = update
        self._tips = tips or self._tips
        return Passage(utterances, self._moments(), any(news.chimes() for news in announcements))

    def again(self) -> Passage:
        """What the table should be doing, once more."""
        if self._question:
            return Passage(self._spoken(self._question, "question", urgent=True), self._moments())
        self._spans_ended["prompt"] += 1
        utterances = [utterance for tip in self._tips for utterance in self._tip(tip)]
        if not any(tip.lasts == "prompt" for tip in self._tips):
            utterances += self._spoken(self._last.snapshot.prompt, "prompt")
        return Passage(utterances, self._moments())

    def aside(self, text: str) -> Passage:
        """Something that a screen has to say, outside the game."""
        self._spans_ended["warning"] += 1
        return Passage(self._spoken(text, "warning", urgent=True), self._moments())

    def _ended_spans(self, update: Update, announcements: Sequence[Announcement]) -> Iterator[Span]:
        now, before = update.snapshot, self._last.snapshot
        outdated = {span for news in announcements for span in news.outdates()}
        yield from outdated
        has_new_winner = "result" in outdated and now.standings != before.standings
        if now.moves != before.moves or "move" in outdated or has_new_winner:
            self._tips = []
            yield from ("move", "result", "news", "warning", "prompt")
        if update.prompt != self._last.prompt:
            yield "seat"
        has_new_prompt = update.prompt != self._last_prompt and not isinstance(update.prompt, LaySeat)
        if has_new_prompt or now.coaching != before.coaching:
            yield "prompt"
        if _unannounced_change(now, before):
            yield "news"
        if now.question != before.question:
            self._question = ""
            yield "question"
        if now.trouble != before.trouble:
            yield "trouble"
        if now.status == "finished" and before.status != "finished":
            yield "game"
        if before.coaching and not now.coaching:
            self._tips = []
            yield from ("game", "move")

    def _news(self, announcement: Announcement) -> list[Utterance]:
        words, span = announcement.speech(self._phrases), announcement.speech_lasts()
        if span == "question":
            self._question = words
        # Newer news may cut a result's details short, but not the winner's name.
        spans = chain([span], repeat("news" if span == "result" else span))
        sentences = spoken_sentences(words, self._names)
        return [
            Utterance(sentence, self._moment(span), urgent=True)
            for sentence, span in zip(sentences, spans, strict=False)
        ]

    def _changes(self, now: Snapshot) -> Iterator[Utterance]:
        """What is worth saying although nobody announces it."""
        before = self._last.snapshot
        yield from self._spoken(_unannounced_change(now, before), "news", urgent=True)
        if now.ceremony and not before.ceremony:
            yield from self._spoken(_ceremony_called(now.ceremony, now.details), "move")
        if now.trouble and now.trouble != before.trouble and now.status != "finished":
            yield self._pause(PATIENCE_SECONDS, "trouble")
            yield from self._spoken(now.trouble, "trouble")[:1]

    def _tip(self, tip: Tip) -> list[Utterance]:
        pause = [self._pause(tip.pause_seconds, "prompt")] if tip.pause_seconds else []
        return [*self._spoken(tip.text, tip.lasts), *pause]

    def _called(self, call: Call, span: Span) -> list[Utterance]:
        pause = [self._pause(call.after_seconds, span)] if call.after_seconds else []
        return [*pause, *self._spoken(call.words, span)]

    def _spoken(self, text: str, span: Span, *, urgent: bool = False) -> list[Utterance]:
        return [Utterance(sentence, self._moment(span), urgent) for sentence in spoken_sentences(text, self._names)]

    def _pause(self, seconds: float, span: Span) -> Utterance:
        return Utterance("", self._moment(span), pause_seconds=seconds)

    def _moment(self, span: Span) -> Hashable:
        return span, self._spans_ended[span]

    def _moments(self) -> set[Hashable]:
        return set(map(self._moment, _SPANS))


def _unannounced_change(now: Snapshot, before: Snapshot) -> str:
    return now.details.speech_since(before.details) if now.details and before.details else ""


def _ceremony_called(ceremony: Ceremony, details: Details | None) -> str:
    headline = [] if details and details.names_winner else [ceremony.headline]
    awards = [f"{placing.player} gets a rosette: {placing.award}!" for placing in ceremony.placings if placing.award]
    return " ".join([*headline, *awards])
