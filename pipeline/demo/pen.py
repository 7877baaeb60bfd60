"""Flat shapes with smooth edges."""

from itertools import pairwise

from PIL import Image, ImageDraw

Point = tuple[float, float]

OVERSAMPLING = 3  # Pillow's shapes have jagged edges, so they are drawn large and then reduced


class Pen:
    def __init__(self, size: tuple[int, int], origin: Point = (0, 0)) -> None:
        self._image = Image.new("RGBa", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._image)
        self._origin = origin

    def box(self, left: float, top: float, width: float, height: float, colour: str, round: int = 0) -> None:
        corners = self._scaled((left, top), (left + width, top + height))
        self._draw.rounded_rectangle(corners, round * OVERSAMPLING, colour)

    def oval(self, x: float, y: float, across: float, down: float, colour: str) -> None:
        self._draw.ellipse(self._scaled((x - across, y - down), (x + across, y + down)), colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self.oval(x, y, radius, radius, colour)

    def half_disc(self, x: float, y: float, radius: float, start: float, colour: str) -> None:
        """The half that runs clockwise from `start`, in degrees from three o'clock."""
        corners = self._scaled((x - radius, y - radius), (x + radius, y + radius))
        self._draw.chord(corners, start, start + 180, colour)

    def shape(self, colour: str, *corners: Point) -> None:
        self._draw.polygon(self._scaled(*corners), colour)

    def stroke(self, colour: str, width: float, *points: Point) -> None:
        for segment in pairwise(points):
            self._draw.line(self._scaled(*segment), colour, int(width * OVERSAMPLING))
        for point in points:
            self.disc(*point, width / 2 - 0.2, colour)

    def picture(self) -> Image.Image:
        return self._image.reduce(OVERSAMPLING).convert("RGBA")

    def _scaled(self, *points: Point) -> list[Point]:
        left, top = self._origin
        return [((left + x) * OVERSAMPLING, (top + y) * OVERSAMPLING) for x, y in points]
