from contextlib import closing
from queue import Queue

from companion.core.cards import SEAT_CARDS
from companion.decks.loading import load_deck
from companion.session.preview import PreviewSession
from companion.simulation.faces import printed
from companion.sources.source import TimedFrame
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

PLACES = ((-300, 170), (-300, -190), (300, -190))


class KnockedCamera:
    """It looks straight down for a second, and then from as low as a laptop on the table."""

    name, kind, duration = "a film", "video", None

    def frames(self, per_second):
        seats = [Laid(printed(card), x, y, 0) for card, (x, y) in zip(SEAT_CARDS, PLACES, strict=False)]
        above, low = (Camera((1280, 720), 850, tilt=tilt).photograph(seats) for tilt in (0, 75))
        for number in range(4 * per_second):
            yield TimedFrame(number / per_second, above if number < per_second else low)

    def close(self):
        pass


def test_the_verdict_and_the_ticks_follow_the_live_picture():
    aims = Queue()
    with closing(PreviewSession(load_deck("horse-show"), "table", ["Ann", "Ben", "Cleo"])) as session:
        session.watch_aim(aims.put)
        seen = [aims.get(timeout=30) for _ in session.read(KnockedCamera())]
    before, after = seen[3], seen[-1]
    assert before.good and all(tick.seen for tick in before.seats)
    assert not after.good and not all(tick.seen for tick in after.seats) and "raise the camera" in after.advice[0]
