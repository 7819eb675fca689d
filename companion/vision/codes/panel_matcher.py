"""Matches the panels of one search against the deck, as many at a time as can be."""

from companion.vision.codes import matching
from companion.vision.codes.aligning import Alignment
from companion.vision.codes.findings import CodeFindings
from companion.vision.codes.panels import Panel
from companion.vision.face_pose import is_plausible
from companion.vision.geometry import Array

_TINY_CODE = 32
"""Pixels across a code so roughly placed by its outline that a first try may only bring it near enough for a second."""
_SMALLEST_CODE, _LARGEST_CODE = 0.4, 0.8
"""Of the width of a card on which another's code lies. A code is 0.53 of its own card's."""
_INSIDE_A_CODE, _INSIDE_A_CARD = 0.6, 1.6
"""Code widths from the middle of a code within which another square may be the same code, or on the same card."""
_AT_A_TIME = 32
"""Panels matched in one go. More would not fit the processor's cache."""


class PanelMatcher:
    """Adds the codes that it names to `found`."""

    def __init__(self, grey: Array, found: CodeFindings) -> None:
        self._grey, self._found = grey, found
        self.unmatched: list[Panel] = []
        self._tiny: dict[Alignment, Panel] = {}

    def match(self, panels: list[Panel]) -> None:
        """In rounds, because a panel is often found twice, and a card's picture may pass for a faint one."""
        while panels := list(filter(self._is_worth_a_try, panels)):
            now: list[Panel] = []
            later: list[Panel] = []
            for panel in panels:
                reach = _INSIDE_A_CODE if panel.clear else _INSIDE_A_CARD
                is_apart = not any(panel.footprint.is_in(other.footprint, reach) for other in now)
                (now if is_apart and len(now) < _AT_A_TIME else later).append(panel)
            self._identify(now)
            panels = later

    def retry(self) -> None:
        """Gives each tiny code that has not matched a second try, from where the first left it."""
        tiny = [each for each, panel in self._tiny.items() if not self._found.has_code_at(panel.footprint)]
        for match in matching.identify(tiny, self._found.codebook).values():
            self._found.add_code(*match)
        self._tiny.clear()

    def _is_worth_a_try(self, panel: Panel) -> bool:
        footprint = panel.footprint
        if self._found.has_code_at(footprint) or any(footprint.is_same(each.footprint) for each in self.unmatched):
            return False
        # A card's picture can look a little like a panel, but another card's lies there at its own size.
        beneath = self._found.card_at(footprint)
        if beneath and not (panel.clear and _SMALLEST_CODE < footprint.width / beneath.width < _LARGEST_CODE):
            return False
        return is_plausible(panel.pose)

    def _identify(self, panels: list[Panel]) -> None:
        tried = {Alignment(self._grey, panel.pose): panel for panel in panels}
        matches = matching.identify(list(tried), self._found.codebook)
        for alignment, panel in tried.items():
            if alignment in matches:
                self._found.add_code(*matches[alignment])
            else:
                self.unmatched.append(panel)
                if panel.footprint.width < _TINY_CODE:
                    self._tiny[alignment] = panel
