"""Trains the finder of printed cards afresh, and writes its weights. It needs the `train` extra."""

import argparse
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from companion.vision.printed.network import WEIGHTS, as_input
from devtools.finder.network import Finder, losses
from devtools.finder.scenes import Example, Scenes

_BATCH = 24
_POOL, _FRESH = 2400, 10
"""A picture takes as long to draw as to learn from, so each is kept a while, and used again at other turns."""
_RATE = 0.004
_REPORT_EVERY = 1000


def batches(scenes, random):
    pool = [scenes.draw() for _ in range(_POOL)]
    while True:
        pool = [*pool[_FRESH:], *(scenes.draw() for _ in range(_FRESH))]
        chosen = [_turned(pool[index], random.integers(4)) for index in random.integers(_POOL, size=_BATCH)]
        pictures, *truth = zip(*chosen, strict=True)
        yield [torch.from_numpy(np.stack(part)) for part in ([*map(as_input, pictures)], *truth)]


def _turned(example, quarters):
    if not quarters:
        return example
    turn = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)[quarters - 1]
    shows, pose, weight = (np.rot90(part, quarters).copy() for part in example[1:])
    pose.view(np.complex64)[..., 1:] *= (-1j) ** quarters
    return Example(cv2.rotate(example.picture, turn), shows, pose, weight)


def train(minutes, seed, output):
    torch.manual_seed(seed)
    finder = Finder().to(memory_format=torch.channels_last)
    average = AveragedModel(finder, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
    # Muon learns several times faster than Adam here. It takes only matrices, so it gets views of the filters.
    filters = {weights: _as_matrix(weights.data) for weights in finder.parameters() if weights.numel() > 1000}
    optimizers = (
        torch.optim.Muon(filters.values(), _RATE, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([weights for weights in finder.parameters() if weights not in filters], weight_decay=0),
    )
    start, totals = time.monotonic(), Counter()
    for step, (pictures, *truth) in enumerate(batches(Scenes(seed), np.random.default_rng(seed)), 1):
        if (done := (time.monotonic() - start) / 60 / minutes) >= 1:
            break
        with torch.autocast("cpu", torch.bfloat16):
            outputs = finder(pictures.permute(0, 3, 1, 2))
        parts = losses(outputs.permute(0, 2, 3, 1), *truth)
        finder.zero_grad()
        sum(parts.values()).backward()
        for weights, matrix in filters.items():
            matrix.grad = _as_matrix(weights.grad)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = _RATE * min(step / 200, 1 - done)
            optimizer.step()
        totals.update({name: part.item() / _REPORT_EVERY for name, part in parts.items()})
        if step % 10 == 0:
            average.update_parameters(finder)
        if step % _REPORT_EVERY == 0:
            print(
                f"{done:4.0%} {step * _BATCH:9,} pictures", *(f"{name} {total:.4f}" for name, total in totals.items())
            )
            totals.clear()
            average.module.export(output)
    average.module.export(output)


def _as_matrix(filters):
    return filters.permute(0, 2, 3, 1).view(len(filters), -1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=80)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    cv2.setNumThreads(1)
    train(arguments.minutes, arguments.seed, arguments.output)


if __name__ == "__main__":
    main()
