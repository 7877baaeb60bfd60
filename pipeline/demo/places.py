"""Where: the backgrounds, each with five ways to say it."""

from collections.abc import Callable
from dataclasses import dataclass

from pipeline.demo.pen import Pen

WIDTH, HEIGHT = 640, 360
WHITE, WOOD, DARK_WOOD, SLATE = "#fffdf8", "#c8935f", "#8d6243", "#4b5567"
CORAL, MUSTARD, TEAL, LEAF = "#ee7f6a", "#f4c453", "#4fa8a0", "#5aa56b"


@dataclass(frozen=True)
class Place:
    draw: Callable[[Pen], None]
    shadow: str
    phrases: tuple[str, ...]


def _backdrop(pen: Pen, above: str, horizon: int, below: str) -> None:
    pen.box(0, 0, WIDTH, horizon, above)
    pen.box(0, horizon, WIDTH, HEIGHT - horizon, below)


def _room(pen: Pen, wall: str, floor: str, seams: str) -> None:
    _backdrop(pen, wall, 266, floor)
    pen.box(0, 258, WIDTH, 9, WHITE)
    for y in 286, 310, 340:
        pen.box(0, y, WIDTH, 1.5, seams)


def _cloud(pen: Pen, x: float, y: float) -> None:
    pen.box(x - 42, y, 88, 20, WHITE, 10)
    pen.disc(x - 13, y + 2, 16, WHITE)
    pen.disc(x + 12, y - 2, 21, WHITE)


def _tree(pen: Pen, x: float, ground: float, size: float) -> None:
    pen.box(x - size / 7, ground - 2 * size, size / 3.5, 2 * size, DARK_WOOD, 3)
    for across, up, colour in (0.55, 1.9, "#4b9560"), (-0.55, 1.95, LEAF), (0, 2.5, "#6bb577"):
        pen.disc(x + across * size, ground - up * size, 0.8 * size, colour)


def _window(pen: Pen, left: float, top: float, width: float, height: float) -> None:
    pen.box(left - 6, top - 6, width + 12, height + 12, WHITE, 5)
    pen.box(left, top, width, height, "#b5e0f2")
    pen.half_disc(left + width * 0.3, top + height, width * 0.28, 180, "#8fcb8d")
    pen.half_disc(left + width * 0.74, top + height, width * 0.2, 180, "#77bb80")
    pen.box(left + width / 2 - 2, top, 4, height, WHITE)


def _clock(pen: Pen, x: float, y: float) -> None:
    pen.disc(x, y, 21, SLATE)
    pen.disc(x, y, 17, WHITE)
    pen.stroke(SLATE, 2.5, (x, y - 12), (x, y), (x + 8, y + 4))


def _park(pen: Pen) -> None:
    _backdrop(pen, "#cdeaf6", 240, "#9bd083")
    _cloud(pen, 230, 52)
    _cloud(pen, 452, 84)
    pen.oval(150, 250, 260, 66, "#bfe2a6")
    pen.oval(520, 254, 240, 54, "#afdb98")
    pen.box(0, 240, WIDTH, 120, "#9bd083")
    pen.box(0, 296, WIDTH, 46, "#efdfb9")
    _tree(pen, 72, 268, 56)
    _tree(pen, 584, 256, 42)
    for x in 446, 524:
        pen.box(x, 214, 6, 60, SLATE, 2)
    for y in 216, 230, 248:
        pen.box(432, y, 112, 10, WOOD, 4)
    for x, y in (140, 276), (162, 284), (186, 272), (30, 285), (590, 282), (612, 274):
        pen.disc(x, y, 5, WHITE)
        pen.disc(x, y, 2, MUSTARD)


def _beach(pen: Pen) -> None:
    _backdrop(pen, "#c3e9f8", 164, "#56b7d8")
    pen.disc(86, 66, 30, "#ffdf7e")
    _cloud(pen, 430, 50)
    pen.shape(WHITE, (172, 172), (172, 128), (198, 172))
    pen.shape(CORAL, (156, 175), (204, 175), (196, 185), (163, 185))
    for x, y in (40, 196), (112, 214), (236, 192), (410, 204), (590, 190):
        pen.stroke("#a5dfef", 3, (x, y), (x + 34, y))
    for x in range(0, WIDTH + 80, 80):
        pen.oval(x, 252, 56, 17, WHITE)
    pen.oval(320, 330, 620, 86, "#f6e1ae")
    pen.box(470, 284, 130, 18, TEAL, 5)
    pen.stroke(DARK_WOOD, 5, (545, 286), (528, 176))
    pen.half_disc(530, 190, 68, 171, CORAL)
    pen.shape(WHITE, (520, 123), (549, 187), (511, 193))
    pen.disc(92, 300, 18, WHITE)
    pen.half_disc(92, 300, 18, 130, CORAL)


def _street(pen: Pen) -> None:
    _backdrop(pen, "#d9edf7", 262, "#dcd8d2")
    _cloud(pen, 330, 34)
    houses = (
        (-8, 70, "#f2c4a8"),
        (122, 30, "#b9cfe3"),
        (252, 96, "#f5e3b3"),
        (382, 52, "#bfdccb"),
        (512, 84, "#e6bfc4"),
    )
    for left, top, colour in houses:
        pen.box(left, top, 128, 262 - top, colour)
        pen.box(left - 2, top, 132, 7, WHITE, 2)
        for y in range(top + 22, 165, 38):
            for x in 16, 53, 90:
                pen.box(left + x, y, 22, 24, WHITE, 3)
        pen.box(left + 16, 208, 56, 38, "#e9f5fa", 3)
        pen.box(left + 84, 208, 28, 54, "#a58a76", 3)
    for left, colour in (2, CORAL), (392, TEAL):
        for stripe in range(7):
            pen.box(left + stripe * 15.5, 188, 15.5, 24, WHITE if stripe % 2 else colour, 5)
    pen.box(0, 332, WIDTH, 28, "#7b8494")
    for x in range(14, WIDTH, 90):
        pen.box(x, 349, 46, 4, WHITE)
    pen.stroke(SLATE, 6, (604, 290), (604, 132), (580, 132))
    pen.box(518, 119, 68, 26, SLATE, 13)
    for x, colour in (532, "#5fd6a8"), (552, "#93875f"), (572, "#94646a"):
        pen.disc(x, 132, 8, colour)


def _snowfield(pen: Pen) -> None:
    _backdrop(pen, "#b7d0ea", 240, "#f7fafe")
    for x, top in (150, 70), (400, 104):
        pen.shape("#93b0d4", (x - 190, 240), (x, top), (x + 190, 240))
        cap = (240 - top) * 0.3
        pen.shape(
            WHITE,
            (x - 57, top + cap),
            (x, top),
            (x + 57, top + cap),
            (x + 12, top + cap - 12),
            (x - 14, top + cap + 8),
        )
    pen.oval(320, 262, 480, 42, "#f7fafe")
    for x, ground in (46, 272), (112, 250), (606, 252):
        pen.box(x - 5, ground - 16, 10, 16, DARK_WOOD)
        for tier in range(3):
            y, spread = ground - 14 - tier * 26, 36 - tier * 8
            pen.shape("#4f8f7f", (x - spread, y), (x, y - 44), (x + spread, y))
    pen.disc(508, 266, 36, "#dce8f6")
    pen.disc(508, 216, 25, "#dce8f6")
    pen.stroke(CORAL, 8, (488, 237), (528, 237), (530, 256))
    pen.box(494, 176, 28, 20, SLATE, 3)
    pen.shape("#f29a45", (505, 215), (486, 221), (505, 223))
    for x, y in (497, 210), (513, 210), (503, 258), (503, 274):
        pen.disc(x, y, 2.6, SLATE)
    for flake in range(1, 50):
        pen.disc(flake * 149 % WIDTH, flake * flake * 31 % 220, 2.4, WHITE)


def _kitchen(pen: Pen) -> None:
    _room(pen, "#fbf0d9", "#e3c49a", "#d6b486")
    _window(pen, 156, 60, 96, 84)
    pen.box(26, 84, 92, 196, "#dbe7ec", 10)
    pen.box(26, 152, 92, 3, "#b2c3cc")
    for y in 114, 166:
        pen.box(103, y, 5, 28, SLATE, 2)
    pen.box(136, 200, 504, 80, "#8cc4b8")
    pen.box(130, 192, 510, 11, WHITE, 3)
    for x in range(144, 630, 83):
        pen.box(x, 211, 74, 60, "#a2d2c7", 4)
        pen.box(x + 25, 219, 24, 4, WHITE, 2)
    pen.stroke("#98a7b3", 5, (190, 190), (190, 164), (208, 164), (208, 171))
    pen.box(460, 186, 140, 7, SLATE, 2)
    pen.box(528, 158, 56, 28, CORAL, 6)
    pen.stroke(SLATE, 4, (524, 158), (556, 153), (588, 158))
    pen.shape("#b9c6cf", (456, 92), (500, 56), (500, 0), (560, 0), (560, 56), (604, 92))
    pen.box(456, 90, 148, 9, "#98a7b3", 2)


def _living_room(pen: Pen) -> None:
    _room(pen, "#f7e4d7", "#d9ae7e", "#cb9d6a")
    _window(pen, 452, 56, 120, 116)
    for x in 430, 566:
        pen.box(x, 44, 28, 150, MUSTARD, 8)
    pen.stroke(DARK_WOOD, 4, (424, 45), (600, 45))
    pen.oval(330, 318, 176, 27, "#f6ecd9")
    pen.box(44, 178, 170, 70, TEAL, 18)
    pen.box(64, 196, 42, 38, MUSTARD, 9)
    pen.box(40, 230, 178, 42, "#64b9b0", 10)
    for x in 26, 206:
        pen.box(x + 8, 266, 9, 16, DARK_WOOD, 2)
        pen.box(x, 212, 26, 60, "#42958e", 12)
    pen.box(88, 72, 82, 62, DARK_WOOD, 3)
    pen.box(93, 77, 72, 52, WHITE)
    pen.shape("#93b0d4", (96, 126), (120, 92), (146, 126))
    pen.disc(149, 93, 8, CORAL)
    for x, y in (574, 208), (596, 192), (618, 210):
        pen.stroke("#4b9560", 3, (596, 256), (x, y))
        pen.oval(x, y, 12, 21, LEAF)
    pen.shape(CORAL, (574, 250), (618, 250), (611, 288), (581, 288))


def _classroom(pen: Pen) -> None:
    _room(pen, "#f3f0e0", "#dcb985", "#cda771")
    pen.box(132, 50, 376, 142, WOOD, 5)
    pen.box(139, 57, 362, 128, "#47806b")
    pen.stroke(WHITE, 2, (162, 124), (192, 76), (222, 124), (162, 124))
    for y, length in (82, 76), (102, 56), (122, 68):
        pen.stroke("#dbeadf", 2.5, (404, y), (404 + length, y))
    _clock(pen, 574, 70)
    for y, colour in (66, "#f8d9a0"), (124, "#c5e2ee"):
        pen.box(44, y, 52, 46, colour, 2)
        pen.disc(70, y + 5, 2.5, CORAL)
    for left in 16, 122, 446, 548:
        pen.stroke("#98a7b3", 4, (left + 8, 288), (left + 8, 232), (left + 70, 232), (left + 70, 288))
        pen.box(left + 8, 230, 62, 14, "#98a7b3", 2)
        pen.box(left, 222, 78, 9, WOOD, 3)


PARK = Place(_park, "#d9c79e", ("公園", "ベンチのある公園", "公園の道", "木のある公園", "晴れた日の公園"))
BEACH = Place(_beach, "#e4cb92", ("砂浜", "海辺", "パラソルのある砂浜", "晴れた海岸", "海の見える浜辺"))
STREET = Place(_street, "#c3beb7", ("歩道", "商店街", "信号のある通り", "店の前の歩道", "街の中"))
SNOWFIELD = Place(
    _snowfield, "#d5e2f2", ("雪の上", "雪だるまのそば", "雪山のふもと", "雪の積もった野原", "屋外")
)
KITCHEN = Place(
    _kitchen, "#cdab7d", ("台所", "キッチン", "冷蔵庫のある台所", "窓のあるキッチン", "調理台の前")
)
LIVING_ROOM = Place(
    _living_room, "#e2d3b8", ("リビング", "ソファのある部屋", "居間", "黄色いカーテンの部屋", "部屋")
)
CLASSROOM = Place(
    _classroom, "#c6a06b", ("教室", "黒板の前", "学校の教室", "机の並んだ教室", "黒板のある部屋")
)
