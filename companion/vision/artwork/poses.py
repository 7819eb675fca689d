"""Turns matched keypoints into poses: which card may lie where.

A single match already says where its card's centre is, how large the card is and how it is turned. Matches that say
the same are one physical card, which is what keeps twins apart.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from companion.vision.artwork.index import Matches
from companion.vision.geometry import Array, Corners, could_be_card, project, rectangle

_LEAST_VOTES, _LEAST_KEYPOINTS = 2.0, 3  # fewer agree by chance all over any picture
_MANY = 8  # matches; so many for one card settle which card it is
_FEW = 5  # matches; beside a settled card, another with fewer is only an echo of it
_MOST_SEEDS = 100  # it bounds the time spent on a cluttered picture
_NARROWEST = 28  # pixels of card width; no keypoint was taught at so small a size
_CENTRE_SLACK = 0.5  # card widths by which one match may misplace its card's centre
_TURN_SLACK = 0.55  # the same for size and direction together: a factor of 1.5, or 30°
_SECTORS = 10  # of direction, in the grid on which matches are counted
_GRID_SHIFTS = (0, 0.25, 0.5, 0.75)  # cells; a crowd that straddles a border in one grid is whole in another
_ANY_CARD = 0.45  # what a vote is worth when it is for the place alone, whatever the card
_TRIALS = 100  # of RANSAC; enough when a third of the matches are right
# Each transform with the matches that it needs, and how far in card widths a match may lie from it.
_TRANSFORMS = ((cv2.estimateAffinePartial2D, 3, 0.06), (cv2.estimateAffine2D, 7, 0.04))


@dataclass(frozen=True)
class Pose:
    """A taught card, and roughly where keypoints say that it lies."""

    card: int
    corners: Corners
    points: Array
    """The keypoints in the frame that speak for it."""
    votes: float


def find_poses(matches: Matches, proportions: Array) -> Iterator[Pose]:
    """The best supported first. Taught keypoints are measured from their card's centre, in card widths."""
    seen, taught = matches.seen, matches.taught
    flip = np.where(matches.mirrored, -1, 1)
    # As complex numbers, a pose is: seen = centre + turn × taught.
    turn = seen[:, 2] / taught[:, 2] * np.exp(1j * (seen[:, 3] - flip * taught[:, 3]))
    centre = seen[:, 0] + 1j * seen[:, 1] - turn * (taught[:, 0] + 1j * flip * taught[:, 1])
    free = np.abs(turn) > _NARROWEST
    seeds = (seed for seed in _seeds(centre, turn, matches, free) if free[seed])
    for seed in islice(seeds, _MOST_SEEDS):
        near = np.flatnonzero(np.abs(centre - centre[seed]) < _CENTRE_SLACK * abs(turn[seed]))
        near = near[free[near] & (flip[near] == flip[seed]) & (np.abs(turn[near] / turn[seed] - 1) < _TURN_SLACK)]
        own = near[matches.card[near] == matches.card[seed]]
        # Cards that share a frame or a picture split its votes between them, and then only all together are enough.
        voters = own if len(own) >= _MANY else near
        free[seed] = False
        if fitted := _fit(matches, voters, proportions[matches.card[seed]], abs(turn[seed])):
            corners, inliers = fitted
            free[inliers] = False
            if len(inliers) >= _MANY:
                free[near[np.bincount(matches.card[near])[matches.card[near]] < _FEW]] = False
            card = int(np.bincount(matches.card[inliers], matches.vote[inliers]).argmax())
            votes = dict(zip(seen[inliers, 0].tolist(), matches.vote[inliers].tolist(), strict=True))  # one a keypoint
            if len(votes) >= _LEAST_KEYPOINTS and sum(votes.values()) >= _LEAST_VOTES:
                yield Pose(card, corners, seen[inliers, :2], sum(votes.values()))


def _seeds(centre: Array, turn: Array, matches: Matches, free: Array) -> Array:
    """One match from each crowded cell of pose space, the most crowded first."""
    scores, by_vote = np.zeros(len(centre)), np.argsort(matches.vote)
    for shift in _GRID_SHIFTS:
        octave = np.floor(np.log2(np.abs(turn)) + shift)
        place = centre / (_CENTRE_SLACK * 2 ** (octave + 1 / 2 - shift))
        sector = np.floor(np.angle(turn) / (2 * np.pi) * _SECTORS + 3 * shift) % _SECTORS
        cell = matches.mirrored.astype(np.int64)
        for part in (octave, sector, np.floor(place.real + shift), np.floor(place.imag + 3 * shift)):
            cell = cell << 9 | part.astype(np.int64) & 511
        for key, worth in ((cell << 16 | matches.card, 1), (cell, _ANY_CARD)):
            _, member = np.unique(key, return_inverse=True)
            crowd = np.bincount(member, matches.vote * free) * worth
            strongest = np.zeros(len(crowd), np.intp)
            strongest[member[by_vote]] = by_vote
            scores[strongest] = np.maximum(scores[strongest], crowd)
    order = np.argsort(-scores)
    return order[scores[order] >= _LEAST_VOTES]


def _fit(matches: Matches, voters: Array, proportion: float, width: float) -> tuple[Corners, Array] | None:
    """The freest transform that the voters can bear out, as corners, and those who agree with it."""
    best = None
    for estimate, least, slack in _TRANSFORMS:
        if len(voters) < least:
            break
        flip = np.array([1, -1 if matches.mirrored[voters[0]] else 1], np.float32)
        source, target = matches.taught[voters, :2] * flip, matches.seen[voters, :2].copy()
        matrix, agree = estimate(source, target, ransacReprojThreshold=slack * width, maxIters=_TRIALS)
        if matrix is None or agree.sum() < max(least, 0 if best is None else len(best[1])):
            continue
        corners = project(np.vstack([matrix, (0, 0, 1)]), rectangle((1, 1)) * (1, proportion) * flip)
        if could_be_card(corners, proportion):
            best = corners, voters[agree.ravel() > 0]
    return best
