"""The first stage: the rough outlines of printed cards, hidden parts too, by grouping the network's votes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from companion.sightings import Point, Sighting
from companion.vision.geometry import Array, Corners, area, project, zoom
from companion.vision.masks import filled
from companion.vision.printed.lenses import BEST_WIDTH, Lens
from companion.vision.printed.network import CELL, Seen, Votes
from companion.vision.printed.poses import PROPORTION, SQUARE, nudge, nudge_slopes, pose_of

OPEN = 0.85
"""The share of a face that shows when nothing much lies on it."""
_LEAST_SHARE = 0.055
"""Of a face. Less is a seam, or the margin of a card that was cut astray."""
_FEW = 0.3
"""Of a face. A card that lay on an open one would show more, so this much is a seam or the edge of the picture."""
_VAGUE, _MOST_ERROR = 0.55, 1.0
"""Half-axes by which the network expects to be out: along seams, and where it is guessing at a pattern of the room."""
_SURE_ERROR = 0.35
_FAINT = 0.15
"""The mean probability of a card, over three cells square, that is worth a closer look."""
_CLOSE, _LOOSE = 0.5, 1.1
"""Half-axes by which two cells' accounts of one card may differ: to be fitted together, and to be one card at all."""
_STRAY = 0.45
"""Half-axes by which a cell may miss its place on the fitted card."""
_RIM = 0.96
"""How far out on a card the middle of its last cell lies."""
_PRIOR = np.diag([0.15, 0.15, 0, 0.15, 0.15, 0, 0.05, 0.05])
"""What the axes that the cells vote for, and the lack of perspective, weigh in a fit beside all of their places."""
_LATTICE = ((np.mgrid[:10, :14].T.reshape(-1, 2) + 0.5) / (5, 7) - 1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Found:
    poses: Sequence[Array]
    """The likeliest first."""
    cells: Array
    """The middles of the cells in which the card shows, in the frame."""
    cell_size: float
    """In card widths."""
    error: float = 0
    """The network's own estimate, in half-axes."""
    sliver: float = 0
    """The share of a face that the network takes for the sliver of one."""

    @classmethod
    def at(cls, pose: Array, showing: Sequence[Point] = ()) -> "Found":
        """A card whose pose is known by other means. `showing` is as in a `Sighting`."""
        cells = _LATTICE
        if showing:
            outline = 2 * np.array(showing, np.float32) - 1
            cells = cells[[cv2.pointPolygonTest(outline, cell, measureDist=False) > 0 for cell in cells.tolist()]]
        return cls([pose], project(pose, cells), cell_size=0.1)

    @cached_property
    def corners(self) -> Corners:
        return project(self.poses[0], SQUARE)

    @property
    def share(self) -> float:
        """Of the face that shows."""
        return len(self.cells) * self.cell_size**2 / PROPORTION

    @property
    def is_sure(self) -> bool:
        """Whether it is one of our cards on the network's word alone, as it must be if a pale frame hardly shows."""
        return self.share > _FEW and 0 < self.error < _SURE_ERROR


class Grouping:
    """Gives one card after another, the surest first. Each that is explained leaves fewer votes for those under it."""

    def __init__(self, seen: Seen, lens: Lens) -> None:
        votes, self._chances, self.mirrored_cells = seen
        self._votes = votes = votes.only(np.argsort(votes.error))
        self.lens, self._places, self.card_cells = lens, _pairs(votes.place), len(votes.place)
        centre = votes.place - votes.on_card.real * votes.across - votes.on_card.imag * votes.down
        self._accounts = np.stack([centre, votes.across, votes.down], axis=1).view(np.float32)
        """Each cell's account of its card, as the middle and the two half-axes."""
        self._areas = 4 * abs((votes.across.conj() * votes.down).imag) + 1
        self._unexplained, self._explained_cards = np.ones(len(centre), bool), 0

    def unexplained(self, placed: Sequence[Sighting]) -> Array:
        """The points of the frame at which something like a card still shows, however faintly."""
        to_frame = self.lens.to_frame @ zoom(CELL)
        outlines = (project(cv2.invert(to_frame)[1], np.array(card.corners)) for card in placed)
        beyond = np.where(filled(self._chances.shape, outlines), 0, self._chances)
        cells = np.argwhere(cv2.blur(beyond, (3, 3)) > _FAINT)[:, ::-1]
        slivers = (self._places[self._votes.sliver > 2 * _FAINT] - (CELL - 1) / 2) / CELL
        return project(to_frame, points) if len(points := np.vstack([cells, slivers])) else points

    def cards(self, placed: Sequence[Sighting]) -> Iterator[Found]:
        """`placed` are the cards that are accounted for, and it may grow between one that is given and the next."""
        votes, untried = self._votes, np.ones(self.card_cells, bool)
        self._explain(placed)
        while len(left := np.flatnonzero(self._unexplained & untried)) > 1:
            seed = left[0]
            disagreement = 4 * _squares(self._accounts[left] - self._accounts[seed]) / self._areas[seed]
            close, near = left[disagreement < _CLOSE**2], left[disagreement < _LOOSE**2]
            cell_share = CELL**2 / self._areas[seed]
            if not self._is_enough(near, cell_share):
                untried[near] = False
                continue
            pose = _fitted(votes.only(close))
            on_card = project(cv2.invert(pose)[1], self._places[near])
            fits = _squares(on_card - _pairs(votes.on_card[near])) < _STRAY**2
            cells = near[fits & (abs(on_card).max(axis=1) < 1 + _STRAY)]
            if self._is_enough(cells, cell_share) and cv2.isContourConvex(project(pose, SQUARE)):
                yield self._found(pose, votes.only(cells), votes.only(close))
            # What an open card was grouped with beyond its edge may be a sliver of another.
            if not (self._explain(placed) and not placed[-1].showing and not self._unexplained[seed]):
                untried[close] = untried[cells] = False

    def _explain(self, placed: Sequence[Sighting]) -> bool:
        """A card takes the votes inside its outline, but for those that are sure of another, which lies on it."""
        new, self._explained_cards = placed[self._explained_cards :], len(placed)
        for card in new if self.card_cells else ():
            on_card = project(cv2.invert(pose_of(card.corners))[1] @ self.lens.to_frame, self._places)
            inside = np.flatnonzero((abs(on_card[:, 0]) < 1.04) & (abs(on_card[:, 1]) < 1.03))
            agrees = _squares(on_card[inside] - _pairs(self._votes.on_card[inside])) < _STRAY**2
            is_own = agrees | (self._votes.error[inside] > _VAGUE)
            are_few = not card.showing and (CELL**2 / self._areas[inside[~is_own]]).sum() < _FEW
            self._unexplained[inside if are_few else inside[is_own]] = False
        return bool(new)

    def _is_enough(self, cells: Array, cell_share: float) -> bool:
        """A cell counts twice if it is surely on a sliver, whose pose the network does not expect to get right."""
        slivers = self._votes.sliver[cells].sum() * cell_share
        is_plausible = len(cells) and (self._votes.error[cells[0]] < _MOST_ERROR or slivers > _LEAST_SHARE / 2)
        return bool(is_plausible and len(cells) * cell_share + slivers > _LEAST_SHARE)

    def _found(self, pose: Array, cells: Votes, surest: Votes) -> Found:
        cell_share = CELL**2 / max(area(project(pose, SQUARE)), CELL**2)
        poses = [pose]
        if self.lens.is_from_above:
            # An open card's own shape is known well, and it may be in the air.
            flat_share = CELL**2 / (BEST_WIDTH**2 * PROPORTION)
            poses.insert(int(len(cells.place) * cell_share > OPEN), _laid_flat(surest))
            cell_share = flat_share if 0.7 < cell_share / flat_share < 1.4 else cell_share
        to_frame = self.lens.to_frame
        return Found(
            [to_frame @ _covering(pose, cells) for pose in poses],
            project(to_frame, _pairs(cells.place)),
            (cell_share * PROPORTION) ** 0.5,
            float(cells.error.mean()),
            float(cells.sliver.sum()) * cell_share,
        )


def _fitted(cells: Votes) -> Array:
    """A homography by weighted least squares. Where a mere strip shows, the voted axes make up for the rest."""
    weights = cells.error**-2 / np.sum(cells.error**-2)
    affine, points = _affine(cells, weights, weights @ cells.across, weights @ cells.down), _pairs(cells.on_card)
    slopes = (nudge_slopes(points) * np.sqrt(weights)[:, None]).reshape(8, -1)
    misses = (project(cv2.invert(affine)[1], _pairs(cells.place)) - points) * np.sqrt(weights)[:, None]
    return np.asarray(affine @ nudge(np.linalg.solve(slopes @ slopes.T + _PRIOR, slopes @ misses.ravel())))


def _laid_flat(cells: Votes) -> Array:
    """Seen from above, a card on the table has a known shape, and only its place and its turn are left to fit."""
    weights = cells.error**-2 / np.sum(cells.error**-2)
    across, down = weights @ cells.across, weights @ cells.down
    to_down = PROPORTION * 1j
    on_card = cells.on_card.real + to_down * cells.on_card.imag
    spread = weights @ ((on_card - weights @ on_card).conj() * cells.place)
    across = BEST_WIDTH / 2 * np.exp(1j * np.angle(spread + _PRIOR[0, 0] * (across + down / to_down)))
    return _affine(cells, weights, across, across * to_down)


def _covering(pose: Array, cells: Votes) -> Array:
    """The cells of a sliver often vote for the card on top, so the pose is shifted until they lie on it."""
    on_card = project(cv2.invert(pose)[1], _pairs(cells.place))
    across, down = np.maximum(on_card.max(axis=0) - _RIM, 0) + np.minimum(on_card.min(axis=0) + _RIM, 0)
    return np.asarray(pose @ zoom(1, across, down)) if cells.sliver.mean() > 0.1 else pose


def _affine(cells: Votes, weights: Array, across: complex, down: complex) -> Array:
    centre = weights @ (cells.place - cells.on_card.real * across - cells.on_card.imag * down)
    return np.array([[across.real, down.real, centre.real], [across.imag, down.imag, centre.imag], [0, 0, 1]])


def _pairs(points: Array) -> Array:
    return np.ascontiguousarray(points).view(np.float32).reshape(-1, 2)


def _squares(rows: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))
