"""A frame on the models' device: uploaded once, then tiled and cropped there in batches."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.ring import Ring
from ormot_ros.geometry.tiles import Tile


class Pixels:
    """Red, green and blue from 0 to 1, channels first."""

    def __init__(self, image: Image, ring: Ring, device: torch.device) -> None:
        self.ring = ring
        uploaded = torch.tensor(image, device=device)
        self._planes = torch.stack(uploaded.unbind(2)[::-1]).float().div_(255)

    def tiles(self, tiles: Sequence[Tile], size: tuple[int, int]) -> Tensor:
        """Cut equal tiles, and resize them to a height and a width."""
        runs = (self.ring.runs(tile.start, tile.stop) for tile in tiles)
        batch = torch.stack([torch.cat([self._planes[..., r] for r in each], 2) for each in runs])
        if batch.shape[2:] == size:
            return batch
        return functional.interpolate(batch, size, mode="bilinear", antialias=True)

    def crops(self, boxes: Floats, size: tuple[int, int]) -> Tensor:
        """Stretch each box, whole across the seam, to a height and a width."""
        x1, y1, x2, y2 = self._planes.new_tensor(boxes).T[..., None]
        down, across = ((torch.arange(n, device=x1.device) + 0.5) / n for n in size)
        x = (x1 + (x2 - x1) * across) / self.ring.width
        y = (y1 + (y2 - y1) * down) / self.ring.height
        x = x % 1 if self.ring.wraps else x
        grid = torch.stack(torch.broadcast_tensors(x[:, None, :], y[:, :, None]), dim=-1) * 2 - 1
        planes = self._planes.expand(len(boxes), -1, -1, -1)
        return functional.grid_sample(planes, grid, padding_mode="border", align_corners=False)


class Standardise(torch.nn.Module):
    """The first layer of a network that was trained on standardised colours."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, mean: Sequence[float], deviation: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(mean).view(3, 1, 1))
        self.register_buffer("deviation", torch.tensor(deviation).view(3, 1, 1))

    def forward(self, pixels: Tensor) -> Tensor:
        """Shift and scale each channel."""
        return (pixels - self.mean) / self.deviation
