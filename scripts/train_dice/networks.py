"""The two networks, and the file in which crates/isles-photo reads them."""

import struct

import torch
from torch import Tensor, nn
from torch.nn import functional


class Layer(nn.Module):
    """A convolution. All but the last of a stack are normalised and rectified."""

    def __init__(self, shape: tuple[int, int, int, int], inputs: int, is_last: bool) -> None:
        super().__init__()
        self.kernel, self.stride, self.padding, outputs = shape
        terms = self.kernel**2 * inputs
        # A matrix, as the optimiser needs, with columns by row, column and channel.
        self.weight = nn.Parameter(
            torch.randn(outputs, terms) * (0.1 if is_last else 1) / terms**0.5
        )
        self.bias = nn.Parameter(torch.zeros(outputs)) if is_last else None
        self.norm = None if is_last else nn.BatchNorm2d(outputs)

    def forward(self, maps: Tensor) -> Tensor:
        weight = self.weight.unflatten(1, (self.kernel, self.kernel, -1)).permute(0, 3, 1, 2)
        maps = functional.conv2d(maps, weight, self.bias, self.stride, self.padding)
        return self.norm(maps).relu_() if self.norm else maps.float()

    def to_bytes(self) -> bytes:
        """The shape, then for each output a scale and a bias, then the weights as signed bytes."""
        weight, bias = self.weight, self.bias
        if self.norm:
            gain = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
            weight, bias = weight * gain[:, None], self.norm.bias - gain * self.norm.running_mean
        scale = weight.abs().amax(1).clamp(min=1e-12) / 127
        outputs, inputs = len(weight), weight.shape[1] // self.kernel**2
        shape = self.kernel, self.stride, self.padding, inputs, outputs, bool(self.norm)
        steps = (weight / scale[:, None]).round().to(torch.int8).T.flatten().tolist()
        floats = torch.stack([scale, bias], 1).flatten().tolist()
        return struct.pack(f"<6B{len(floats)}f{len(steps)}b", *shape, *floats, *steps)


def stack(inputs: int, *shapes: tuple[int, int, int, int], outputs: int = 0) -> nn.Sequential:
    """Layers by their kernel, stride, padding and channels, and a last one if it has `outputs`."""
    layers = []
    for shape in shapes:
        layers.append(Layer(shape, inputs, is_last=False))
        inputs = shape[3]
    if outputs:
        layers.append(Layer((1, 1, 0, outputs), inputs, is_last=True))
    return nn.Sequential(*layers)


class Finder(nn.Module):
    """For each cell of 8 by 8 pixels: the odds of a top face, the step to it, and its width."""

    def __init__(self) -> None:
        super().__init__()
        shapes = (4, 2, 1, 16), (3, 2, 1, 32), (3, 2, 1, 48), (3, 1, 1, 48), (3, 1, 1, 48)
        self.layers = stack(3, *shapes, outputs=16)

    def forward(self, colours: Tensor) -> Tensor:
        return self.layers((colours.permute(0, 3, 1, 2) - 128) / 64).permute(0, 2, 3, 1)


class Reader(nn.Module):
    """For a window: the odds of each value, the die's pose and outline, and a map of its pips."""

    def __init__(self) -> None:
        super().__init__()
        fine = (4, 2, 1, 32), (3, 2, 1, 48), (3, 1, 1, 48), (3, 1, 1, 48)
        self.trunk = stack(3, *fine, (3, 2, 1, 80), (3, 1, 1, 80))
        self.verdict = stack(80, (3, 2, 1, 96), (3, 1, 0, 96), outputs=32)
        self.pips = stack(80, outputs=16)

    def forward(self, colours: Tensor) -> tuple[Tensor, Tensor]:
        middle = colours[:, 16:32, 16:32]
        mean = middle.mean((1, 2), keepdim=True)
        spread = (middle - mean).square().mean((1, 2, 3), keepdim=True).sqrt()
        colours = (colours - mean) / (spread + 5)
        maps = self.trunk((colours / (1 + colours.abs() / 3)).permute(0, 3, 1, 2))
        return self.verdict(maps).flatten(1), functional.pixel_shuffle(self.pips(maps), 4)[:, 0]


def to_bytes(network: nn.Module) -> bytes:
    """Each stack, as its number of layers and then the layers."""
    with torch.no_grad():
        return b"".join(
            bytes([len(layers)]) + b"".join(layer.to_bytes() for layer in layers)
            for layers in network.children()
        )
