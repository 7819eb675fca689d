"""The finder's layers, and the loss that they are trained on."""

import warnings

import torch
from torch import nn
from torch.nn import functional

from companion.vision.printed.network import AXIS_UNIT


def _layer(inputs, outputs, stride=1, dilation=1):
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _enlarging(inputs, outputs):
    # OpenCV 4.10 cannot run a pixel shuffle on pictures of any size.
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1), nn.Upsample(scale_factor=2))


class Finder(nn.Module):
    """A U-Net that goes down to a sixteenth of the picture, and back up to a quarter.

    Its ten outputs are the log-odds of a card, of a mirrored one and of a sliver of one; the place on the card; the
    card's two half-axes; and the logarithm of how far out it expects those to be.
    """

    def __init__(self):
        super().__init__()
        self.quarter = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2))
        self.eighth = nn.Sequential(_layer(32, 64, 2), _layer(64, 64))
        self.sixteenth = _layer(64, 104, 2)
        self.context = nn.ModuleList(_layer(104, 104, dilation=dilation) for dilation in (1, 2, 1))
        self.to_eighth, self.up = _enlarging(104, 64), _layer(64, 64)
        self.to_quarter, self.last = _enlarging(64, 32), _layer(32, 32)
        self.head = nn.Conv2d(32, 10, 1)

    def forward(self, picture):
        quarter = self.quarter(picture)
        eighth = self.eighth(quarter)
        features = self.sixteenth(eighth)
        for layer in self.context:
            features = features + layer(features)
        features = self.last(quarter + self.to_quarter(self.up(eighth + self.to_eighth(features))))
        with torch.autocast("cpu", enabled=False):  # bfloat16 is too coarse for coordinates.
            return self.head(features.float())

    def export(self, path):
        with warnings.catch_warnings(action="ignore"):  # The newer exporter needs an opset that OpenCV 4.10 lacks.
            torch.onnx.export(
                self.eval(),
                torch.zeros(1, 3, 160, 160),
                path,
                dynamo=False,
                opset_version=13,
                input_names=["picture"],
                dynamic_axes={"picture": {2: "height", 3: "width"}},
            )


def losses(outputs, shows, pose, weight):
    """Each argument has its channels last, and the last three are an `Example`'s."""
    presence = functional.binary_cross_entropy_with_logits(outputs[..., :3], shows, reduction="none")
    presence = (presence @ torch.tensor([1.5, 0.5, 3])).mean()
    on_card = weight > 0
    said, true, weight = outputs[on_card], pose[on_card], weight[on_card] / weight.numel()
    place, axes = said[:, 3:5], said[:, 5:9].view(-1, 2, 2) * AXIS_UNIT
    true_place, true_axes = true[:, :2], true[:, 2:].view(-1, 2, 2)
    size = true_axes.norm(dim=2).mean(1)
    centre = ((place[..., None] * axes).sum(1) - (true_place[..., None] * true_axes).sum(1)).norm(dim=1) / size
    error = (place - true_place).norm(dim=1) + (axes - true_axes).norm(dim=2).mean(1) / size + centre / 2
    return {
        "presence": presence,
        # The root goes on rewarding precision once the pose is roughly right.
        "pose": 4 * (weight * (error + 0.1).sqrt()).sum(),
        "error": 0.2 * (weight * (said[:, 9] - error.detach().log()).abs()).sum(),
    }
