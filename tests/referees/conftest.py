import pytest

from tests.ideal_table import Game
from tests.referees.test_moonlight import flip

# The higher a horse's number, the better it jumps. H18 and H19 have the same TB.
SHOW_DECK = "id,kind,name,event,jumper,hunter,dressage,equitation,tb,points,home\n" + "".join(
    [
        *(f"H{n},horse,Horse {n},jumper,{n},{20 - n},1,1,{min(n, 18)},,\n" for n in range(1, 20)),
        *(f"A{n},assist,Assist {n},jumper,,,,,,2,\n" for n in range(1, 5)),
        *(f"E{n},event,Event {n},jumper,,,,,,,\n" for n in range(1, 15)),
        "D,event,Dressage,dressage,,,,,,,\nC1,event,Choice 1,choice,,,,,,,\nC2,event,Choice 2,choice,,,,,,,\n",
    ]
)
SYMBOL_DECK = "id,name,symbol,count,message\n" + "".join(
    f"{symbol[0]}{count},{symbol} {count},{symbol},{count},\n"
    for symbol in ("heart", "moon", "sun")
    for count in range(1, 5)
)


class Show(Game):
    def enter(self, event, *horses, wait=1.2):
        """Returns the event card and the horses."""
        things = [self.lay(event)]
        self.wait(1)
        things += [self.lay(horse, seat) for seat, horse in enumerate(horses) if horse]
        self.wait(wait)
        return things

    def confer(self):
        """For as long as the judges wait when the cards have come one at a time."""
        self.wait(2.3)

    def play(self, event, *horses):
        self.take(*self.enter(event, *horses))
        self.wait(0.5)

    def teach_the_plane(self):
        """After this, a card whose `scale` is 1.13 is in doubt, and one with 1.17 is most likely in the air."""
        cards = [self.lay("H15", 0, at=(0, -90)), self.lay("H16", 1), self.lay("H17", at=(-90, 0))]
        self.wait(1.5)
        self.take(*cards)
        self.wait(2.5)

    def first_show(self):
        """Ann loses three events, and her last horse, H3, is left lying."""
        self.play("E1", "H1", "H11"), self.play("E2", "H2", "H12")
        event, loser, winner = self.enter("E3", "H3", "H13")
        self.take(event, winner)
        self.wait(0.5)
        return loser

    @property
    def entries(self):
        return [[" ".join(cards) for cards in event.get("entries", {}).values()] for event in self.record["events"]]


@pytest.fixture(scope="session")
def decks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decks")
    (folder / "show.csv").write_text(SHOW_DECK)
    (folder / "symbols.csv").write_text(SYMBOL_DECK)
    return folder


@pytest.fixture
def new_show(decks):
    return lambda *args, **options: Show("horse-show", *args, deck=decks / "show.csv", **options)


@pytest.fixture
def show(new_show):
    return new_show()


@pytest.fixture
def deck(decks):
    return decks / "symbols.csv"


@pytest.fixture
def flips(deck):
    """Moonlight's Game after two flips, so that the piles are known."""
    table = Game("moonlight", deck=deck)
    flip(table, "m1", "s2"), flip(table, "m2", "s3", angle=6)
    return table
