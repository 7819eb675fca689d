from companion.decks.loading import load_deck
from companion.refereeing.handling import handling_of
from companion.refereeing.seats import Seats
from companion.tracking.tracker import Tracker
from tests.ideal_table import IdealTable


class Watched(IdealTable):
    """A table with four seat cards and a tracker, but no referee."""

    def __init__(self, camera=None, *, deck=None, start=0.8, handheld=False):
        self.tracker, self.landed = Tracker(handling_of, handheld=handheld), []
        self.seat_places = Seats(self.tracker, 4)
        super().__init__(deck or load_deck("horse-show"), self.see)
        self.camera = camera or self.camera
        self.seats = [self.lay(f"seat-{seat + 1}", seat, "seat") for seat in range(4)]
        self.wait(start)

    def see(self, view):
        self.landed += self.seat_places.update(self.tracker.update(view))

    @property
    def names(self):
        return [each.card and each.card.id for each in self.landed]
