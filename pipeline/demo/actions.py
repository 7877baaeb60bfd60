"""What: movements that repeat, each with its things and five ways to say it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from pipeline.demo.pen import Pen
from pipeline.demo.people import INK, Body, Limb, Pose
from pipeline.demo.places import CORAL, DARK_WOOD, MUSTARD, SLATE, TEAL, WHITE, WOOD

# Draws what the person uses, at a turn of the movement from 0 to 1.
Things = Callable[[Pen, Body, float], None]


@dataclass(frozen=True)
class Action:
    label: str
    label_ja: str
    pose: Callable[[float], Pose]
    phrases: tuple[str, ...]
    behind: Things | None = None
    in_front: Things | None = None
    travel: int = 0  # pixels to the right over the whole clip


def _swing(turn: float) -> float:
    """From 0 to 1 to -1 and back."""
    return math.sin(math.tau * turn)


def _rise(turn: float) -> float:
    """From 0 to 1 and back."""
    return math.sin(math.pi * turn) ** 2


def _stride(turn: float, reach: float, bend: float) -> Limb:
    thigh = reach * _swing(turn)
    return thigh + bend / 6, thigh - bend * _rise(turn + 0.58) ** 2


def _walk(turn: float) -> Pose:
    arm = 28 * _swing(turn)
    return Pose((-arm, 16 - arm), (arm, 16 + arm), _stride(turn, 24, 38), _stride(turn + 0.5, 24, 38), 2)


def _run(turn: float) -> Pose:
    turn *= 2
    arm, legs = 46 * _swing(turn), (_stride(turn, 40, 100), _stride(turn + 0.5, 40, 100))
    return Pose((-arm, 85 - arm), (arm, 85 + arm), *legs, lean=11, lift=11 * _rise(2 * turn))


def _jump(turn: float) -> Pose:
    height, crouch = max(_swing(turn), 0), 42 * max(-_swing(turn), 0)
    arm, leg = 22 + 105 * height, (crouch, -crouch - 25 * height)
    return Pose((-arm, -arm - 25), (arm, arm + 25), leg, leg, crouch / 3, 58 * height)


def _wave(turn: float) -> Pose:
    return Pose((-14, -6), (112 + 8 * _swing(2 * turn), 148 + 26 * _swing(2 * turn)), lean=-2)


def _dance(turn: float) -> Pose:
    sway, dip = _swing(turn), 22 * _rise(2 * turn)
    arms = (-78 + 42 * sway, -105 + 62 * sway), (78 + 42 * sway, 105 + 62 * sway)
    return Pose(*arms, (-10 - dip, dip / 2), (10 + dip, -dip / 2), 9 * -sway)


def _notes(pen: Pen, body: Body, turn: float) -> None:
    for x, bob, colour in (-92, turn, TEAL), (90, turn + 0.5, CORAL):
        y = -168 + 9 * _swing(bob)
        pen.oval(x, y, 7, 5.5, colour)
        pen.stroke(colour, 3, (x + 5.5, y), (x + 5.5, y - 23), (x + 14, y - 17))


def _kick(turn: float) -> Pose:
    kick = _rise(turn + 0.5) ** 2
    return Pose((-42, -20), (28, 50), (-3, -3), (8 + 52 * kick, -6 + 58 * kick), -5 * kick)


def _ball(pen: Pen, body: Body, turn: float) -> None:
    x, y = 76, -62 - 440 * turn * (1 - turn)
    pen.disc(x, y, 16, INK)
    pen.disc(x, y, 14.5, WHITE)
    pen.disc(x, y, 4.6, INK)
    for patch in range(5):
        angle = turn + patch / 5
        pen.disc(x + 12 * _swing(angle), y + 12 * _swing(angle + 0.25), 3.4, INK)


def _read(turn: float) -> Pose:
    return Pose((32, 98), (38, 104), (84, 4 + 5 * _swing(turn)), (86, 10), 3 + 1.5 * _swing(turn))


def _chair(pen: Pen, body: Body, turn: float) -> None:
    pen.stroke(DARK_WOOD, 7, (-27, -104), (-27, -1))
    pen.stroke(DARK_WOOD, 7, (17, -32), (17, -1))
    pen.stroke(WOOD, 9, (-28, -33), (20, -33))


def _book(pen: Pen, body: Body, turn: float) -> None:
    x, y = body.near_arm[2][0] + 13, body.near_arm[2][1] + 6
    page = 21 * math.cos(math.pi * turn)
    pen.shape(WHITE, (x, y - 27), (x - 22, y - 38), (x - 22, y - 10), (x + 22, y - 10), (x + 22, y - 38))
    pen.shape("#e4ddcc", (x, y - 26), (x + page, y - 38 - 10 * _rise(turn)), (x + page, y - 14), (x, y - 4))
    for side, colour in (-25, "#2f6fa8"), (25, "#3d83c2"):
        pen.shape(colour, (x, y - 25), (x + side, y - 33), (x + side, y - 4), (x, y + 3))


def _cook(turn: float) -> Pose:
    return Pose((-24, 32), (42, 84 + 13 * _swing(turn + 0.15)), lean=2)


def _frying_pan(pen: Pen, body: Body, turn: float) -> None:
    x, y = body.far_arm[2]
    pen.oval(x + 54, y - 9 - 62 * max(_swing(turn), 0), 19, 5 + 7 * max(_swing(turn), 0), "#eaa93c")
    pen.stroke(DARK_WOOD, 6, (x + 7, y - 1), (x + 28, y - 4))
    pen.shape(SLATE, (x + 24, y - 8), (x + 84, y - 8), (x + 77, y + 6), (x + 31, y + 6))


def _drink(turn: float) -> Pose:
    sip = min(1.6 * _rise(turn), 1)
    return Pose((-12, 0), (38 + 44 * sip, 110 + 78 * sip), lean=-3 * sip)


def _mug(pen: Pen, body: Body, turn: float) -> None:
    x, y = body.far_arm[2]
    tilt = 12 * min(1.6 * _rise(turn), 1)
    pen.shape(
        CORAL, (x - 16 - tilt, y - 13 + tilt), (x + 2 - tilt, y - 14), (x, y + 9 - tilt / 2), (x - 16, y + 10)
    )


def _sweep(turn: float) -> Pose:
    push = 13 * _swing(turn)
    return Pose((22 + push, 88 + push), (16 + push, 40 + push), (-12, -12), (16, 2), 11 + push / 5)


def _broom(pen: Pen, body: Body, turn: float) -> None:
    (top_x, top_y), x = body.near_arm[2], 72 + 26 * _swing(turn)
    neck = x - (x - top_x) * 0.28
    pen.stroke(DARK_WOOD, 5, (top_x - (x - top_x) * 0.14, top_y - 14), (neck, -30))
    pen.shape(MUSTARD, (neck - 7, -31), (neck + 6, -35), (x + 20, -1), (x - 17, 2))


WALKING = Action(
    "walking",
    "歩く",
    _walk,
    ("歩いている", "右に向かって歩いている", "腕を振って歩いている", "笑顔で歩いている", "散歩している"),
    travel=460,
)
RUNNING = Action(
    "running",
    "走る",
    _run,
    ("走っている", "腕を振って走っている", "ジョギングをしている", "右へ走っていく", "笑顔で走っている"),
    travel=560,
)
JUMPING = Action(
    "jumping",
    "跳ぶ",
    _jump,
    (
        "ジャンプしている",
        "何度も飛び跳ねている",
        "両手を上げて跳んでいる",
        "高くジャンプしている",
        "膝を曲げてから跳び上がっている",
    ),
)
WAVING = Action(
    "waving",
    "手を振る",
    _wave,
    (
        "手を振っている",
        "笑顔で手を振っている",
        "片手を大きく振っている",
        "立ったまま手を振っている",
        "手を上げて挨拶している",
    ),
)
DANCING = Action(
    "dancing",
    "踊る",
    _dance,
    (
        "踊っている",
        "両腕を動かして踊っている",
        "ダンスをしている",
        "体を揺らして踊っている",
        "笑顔でダンスをしている",
    ),
    in_front=_notes,
)
KICKING = Action(
    "kicking_a_ball",
    "ボールを蹴る",
    _kick,
    (
        "ボールを蹴っている",
        "リフティングをしている",
        "サッカーボールを蹴り上げている",
        "サッカーの練習をしている",
        "ボールで遊んでいる",
    ),
    in_front=_ball,
)
READING = Action(
    "reading",
    "読む",
    _read,
    (
        "本を読んでいる",
        "椅子に座って本を読んでいる",
        "読書をしている",
        "本のページをめくっている",
        "青い本を読んでいる",
    ),
    _chair,
    _book,
)
COOKING = Action(
    "cooking",
    "料理する",
    _cook,
    (
        "料理をしている",
        "フライパンを振っている",
        "パンケーキをひっくり返している",
        "ホットケーキを焼いている",
        "フライパンで料理を作っている",
    ),
    in_front=_frying_pan,
)
DRINKING = Action(
    "drinking",
    "飲む",
    _drink,
    (
        "飲み物を飲んでいる",
        "コップで何かを飲んでいる",
        "立ったまま飲み物を飲んでいる",
        "コップを口に運んでいる",
        "赤いコップで飲んでいる",
    ),
    in_front=_mug,
)
SWEEPING = Action(
    "sweeping",
    "掃く",
    _sweep,
    (
        "掃除をしている",
        "ほうきで床を掃いている",
        "床を掃除している",
        "掃き掃除をしている",
        "ほうきを動かしている",
    ),
    in_front=_broom,
)
