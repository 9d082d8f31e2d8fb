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
        self._planes = torch.tensor(image, device=device).permute(2, 0, 1).flip(0).float() / 255

    def tiles(self, tiles: Sequence[Tile], size: tuple[int, int]) -> Tensor:
        """Cut equal tiles, and resize them to a height and a width."""
        width = tiles[0].stop - tiles[0].start
        starts = self._planes.new_tensor([tile.start for tile in tiles], dtype=torch.long)
        columns = (starts[:, None] + torch.arange(width, device=starts.device)) % self.ring.width
        batch = self._planes[:, :, columns].permute(2, 0, 1, 3)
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
