"""Who: a jointed figure that faces right, in clothes that can be described."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from PIL import ImageColor

from pipeline.demo.pen import Pen, Point

INK, PALE, TAN, BROWN = "#35303b", "#fbd5b5", "#e9b48a", "#7a4e33"
THIGH, UPPER_ARM, TRUNK, HEAD = 35, 28, 58, 27

# The upper and lower bone's angles in degrees: 0 hangs down, 90 points ahead and 180 up.
Limb = tuple[float, float]
Bones = tuple[Point, Point, Point]


@dataclass(frozen=True)
class Person:
    top: str
    bottom: str
    hair: str
    style: Literal["short", "long", "bun", "cap"]
    skirt: bool
    phrases: tuple[str, ...]
    skin: str = PALE


class Pose(NamedTuple):
    near_arm: Limb
    far_arm: Limb
    near_leg: Limb = (-4, -4)
    far_leg: Limb = (6, 4)
    lean: float = 0
    lift: float = 0


class Body:
    """A pose's joints, with the lower foot `lift` above the ground at (0, 0)."""

    def __init__(self, pose: Pose) -> None:
        legs = pose.near_leg, pose.far_leg
        self.hip = (0.0, -7 - pose.lift - max(_bones((0, 0), leg, THIGH)[2][1] for leg in legs))
        self.neck = _reach(self.hip, 180 - pose.lean, TRUNK)
        self.head = _reach(self.neck, 180 - pose.lean, HEAD + 2)
        x, y = _reach(self.hip, 180 - pose.lean, TRUNK - 12)
        self.near_arm = _bones((x - 11, y), pose.near_arm, UPPER_ARM)
        self.far_arm = _bones((x + 11, y), pose.far_arm, UPPER_ARM)
        self.near_leg = _bones((-7, self.hip[1]), pose.near_leg, THIGH)
        self.far_leg = _bones((7, self.hip[1]), pose.far_leg, THIGH)


def _reach(start: Point, angle: float, length: float) -> Point:
    return start[0] + length * math.sin(math.radians(angle)), start[1] + length * math.cos(
        math.radians(angle)
    )


def _bones(start: Point, limb: Limb, length: float) -> Bones:
    middle = _reach(start, limb[0], length)
    return start, middle, _reach(middle, limb[1], length)


def _shaded(colour: str, light: float = 0.87) -> str:
    return "#" + "".join(f"{int(channel * light):02x}" for channel in ImageColor.getrgb(colour))


def draw_person(pen: Pen, person: Person, body: Body) -> None:
    (x, y), (hip_x, hip_y) = body.head, body.hip
    if person.style == "long":
        pen.box(x - 32, y - 16, 48, 60, person.hair, 17)
    _arm(pen, _shaded(person.top), person.skin, body.far_arm)
    legs = person.skin if person.skirt else person.bottom
    _leg(pen, _shaded(legs), body.far_leg)
    _leg(pen, legs, body.near_leg)
    if person.skirt:
        _skirt(pen, person.bottom, body)
    pen.stroke(person.top, 39, (hip_x, hip_y - 13), (body.neck[0], body.neck[1] + 17))
    pen.box(hip_x - 19.5, hip_y - 16, 39, 20, person.top, 6)
    _head(pen, person, x, y)
    _arm(pen, _shaded(person.top, 0.93), person.skin, body.near_arm)


def _arm(pen: Pen, sleeve: str, skin: str, bones: Bones) -> None:
    pen.stroke(sleeve, 13, *bones)
    pen.disc(*bones[2], 7.5, skin)


def _leg(pen: Pen, colour: str, bones: Bones) -> None:
    pen.stroke(colour, 16, *bones)
    (knee_x, knee_y), (x, y) = bones[1:]
    pen.stroke(INK, 13, (x - 2, y + 2), (x + (y - knee_y) / 3.2, y + 2 - (x - knee_x) / 3.2))


def _skirt(pen: Pen, colour: str, body: Body) -> None:
    (x, y), (back, front) = body.hip, sorted([body.near_leg[1], body.far_leg[1]])
    if front[1] - y < THIGH / 2:  # seated
        pen.stroke(colour, 24, (x - 7, y - 3), (front[0] - 4, front[1] - 2))
    else:
        hem = (front[0] + 20, front[1] + 2), (back[0] - 20, back[1] + 2)
        pen.shape(colour, (x - 19, y - 4), (x + 19, y - 4), *hem)


def _head(pen: Pen, person: Person, x: float, y: float) -> None:
    if person.style == "bun":
        pen.disc(x - 19, y - 27, 12, person.hair)
    pen.disc(x - 2, y - 3, HEAD + 2, person.hair)
    pen.oval(x + 4, y + 4, HEAD - 3, HEAD - 4, person.skin)
    pen.oval(x - 3, y - 17, 22, 11, person.hair)
    pen.oval(x + 14, y - 17, 12, 8, person.hair)
    pen.disc(x - 19, y + 6, 5.5, person.skin)
    if person.style == "cap":
        pen.half_disc(x - 1, y - 9, HEAD + 2, 180, "#e2574c")
        pen.stroke("#c9473e", 6, (x - 27, y - 10), (x + 40, y - 10))
    for eye, cheek in (0, -6), (17, 22):
        pen.oval(x + eye, y + 3, 2.4, 3.2, INK)
        pen.oval(x + cheek, y + 11, 4.2, 3, "#f5a597")
    pen.half_disc(x + 9, y + 13, 4.6, 0, "#b8504b")


WOMAN_IN_RED = Person(
    "#e2574c",
    "#e2574c",
    INK,
    "long",
    True,
    ("赤い服の女性", "髪の長い女性", "赤いワンピースを着た女性", "黒髪の女性", "若い女性"),
)
MAN_IN_BLUE = Person(
    "#4a86d0",
    "#3d4455",
    INK,
    "short",
    False,
    ("青い服の男性", "黒髪の男性", "青いシャツを着た男性", "髪の短い男性", "若い男性"),
    TAN,
)
BOY_IN_A_CAP = Person(
    "#f7c63f",
    "#3f68a8",
    BROWN,
    "cap",
    False,
    (
        "赤い帽子の男の子",
        "黄色い服の少年",
        "帽子をかぶった男の子",
        "青いズボンの男の子",
        "黄色いシャツを着た子供",
    ),
)
GRANDMOTHER = Person(
    "#9a76c4",
    "#5b5470",
    "#c4c4cf",
    "bun",
    True,
    (
        "白髪の女性",
        "紫の服のおばあさん",
        "髪をまとめた年配の女性",
        "スカートをはいたおばあさん",
        "紫色の服を着た女性",
    ),
)
MAN_IN_GREEN = Person(
    "#3f9d63",
    "#8a6a4c",
    BROWN,
    "short",
    False,
    ("緑の服の男性", "茶髪の男性", "緑のセーターを着た男性", "茶色いズボンの男性", "男の人"),
)
GIRL_IN_PINK = Person(
    "#f48fb1",
    "#34466e",
    BROWN,
    "bun",
    True,
    (
        "ピンクの服の女の子",
        "お団子頭の女の子",
        "紺のスカートの少女",
        "茶色い髪の女の子",
        "ピンクのシャツを着た少女",
    ),
    TAN,
)
