"""Generated captions that are about as long and as varied as the paper's Table 1.

They are grammatical and mean little: rare nouns come from the tokenizer's dictionary at random.
`python -m benchmarks.phrases` prints their statistics beside the paper's.
"""

# ruff: noqa: SIM905 (word lists are easier to read unquoted)

import mmap
import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import unidic_lite

from pipeline.text.morphology import analyse
from pipeline.text.template import Phrases

INDOORS = "台所 リビング 寝室 教室 体育館 廊下 浴室 洗面所 オフィス 店内 和室 スタジオ 玄関 車内".split()
OUTDOORS = "公園 庭 道路 広場 歩道 駐車場 海辺 グラウンド 街中 森の中".split()
COLOURS = "白い 黒い 青い 赤い 茶色い 黄色い 灰色の 緑色の 紺色の 水色の ピンクの 紫色の".split()
FURNISHINGS = "壁 床 机 椅子 棚 ドア カーテン ソファー 柱 フェンス テーブル 窓 看板 ベンチ".split()
PEOPLE = "男性 女性 男の子 女の子 少年 少女 子供 若い男性 若い女性 男性たち 赤ちゃん 年配の男性".split()
CLOTHES = "服 シャツ 上着 セーター パーカー Tシャツ ジャケット コート ワンピース 制服 ジャージ".split()
LOOKS = "眼鏡をかけた 帽子をかぶった 髪の長い 短髪で 金髪で マスクをした 髪を結んだ".split()
POSTURES = "座って 立って 椅子に座って 床に座って 歩きながら 話しながら しゃがんで 両手で 片手で".split()
OBJECTS = "本 水 パン 箱 紙 タオル 皿 ボール 携帯電話 ギター 靴 野菜 人形 写真 コップ 鞄 傘 花 布 板".split()
VERBS = """
    持っている 見ている 洗っている 運んでいる 拭いている 投げている 切っている 開けている 食べている
    飲んでいる 読んでいる 畳んでいる 磨いている 並べている 作っている 片付けている 渡している
    操作している 撮影している 組み立てている
""".split()

REPEATS = 0.26  # how often a worker writes the same as the one before
RARE_NOUNS = 14_000
# A dictionary entry for a common noun of two kanji that is written as its own lemma.
_NOUN_ENTRY = re.compile(
    "\0名詞,普通名詞,一般,\\*,\\*,\\*,[^,]+,".encode() + rb"((?:[\xe5-\xe9][\x80-\xbf]{2}){2}),\1,"
)


class Scene(NamedTuple):
    """What one clip shows. Its workers describe it in more or less detail."""

    fallback: str
    place: str
    furnishing: str
    person: str
    colour: str
    clothes: str
    thing: str
    verb: str


def generate_captions(clips: int, per_clip: int = 5, seed: int = 0) -> Iterator[tuple[int, Phrases]]:
    """(clip number, phrases), in the order of the clips, which are numbered from 0."""
    writer = _Writer(seed)
    for clip in range(clips):
        scene = writer.scene()
        for number in range(per_clip):
            if number == 0 or writer.random() > REPEATS:
                phrases = Phrases(writer.place(scene), writer.person(scene), writer.action(scene))
            yield clip, phrases


@cache
def _rare_nouns() -> list[str]:
    with (
        Path(unidic_lite.DICDIR, "sys.dic").open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as entries,
    ):
        nouns = sorted({noun.decode() for noun in _NOUN_ENTRY.findall(entries)})
    random.Random(0).shuffle(nouns)
    return [noun for noun in nouns[: 2 * RARE_NOUNS] if _is_one_noun(noun)][:RARE_NOUNS]


def _is_one_noun(text: str) -> bool:
    return [morpheme.pos[0] for morpheme in analyse(text)] == ["名詞"]


class _Writer:
    """The shares below were fitted to Table 1."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed).random
        nouns = _rare_nouns()
        self.place_nouns = nouns[:5_300]
        self.person_nouns = nouns[3_000:7_400]
        self.action_nouns = nouns[:3_499:-1]

    def pick(self, words: Sequence[str], skew: float = 2) -> str:
        """Earlier words are the more common."""
        return words[int(self.random() ** skew * len(words))]

    def scene(self) -> Scene:
        indoors = self.random() < 0.8
        return Scene(
            fallback=self.pick(("部屋", "屋内")) if indoors else "屋外",
            place=self.pick(INDOORS if indoors else OUTDOORS),
            furnishing=self.pick(COLOURS) + self.pick(FURNISHINGS),
            person=self.pick(PEOPLE, 3),
            colour=self.pick(COLOURS, 3),
            clothes=self.pick(CLOTHES),
            thing=self.pick(OBJECTS, 3),
            verb=self.pick(VERBS),
        )

    def place(self, scene: Scene) -> str:
        detail = self.random()
        if detail < 0.296:
            return scene.fallback
        if detail < 0.43:
            return scene.place
        place = scene.place if self.random() < 0.3 else scene.fallback
        if detail < 0.58:
            return f"{scene.furnishing}の{place}"
        if detail < 0.82:
            return f"{scene.furnishing}のある{place}"
        noun = self.pick(self.place_nouns, 3)
        if detail < 0.90:
            return f"{noun}が置かれた{place}"
        return f"{scene.furnishing}と{noun}がある{place}"

    def person(self, scene: Scene) -> str:
        detail = self.random()
        if detail < 0.07:
            return "人"
        if detail < 0.10:
            return scene.person
        clothes = scene.colour + (scene.clothes if self.random() < 0.4 else "服")
        if detail < 0.24:
            return f"{clothes}の{scene.person}"
        if detail < 0.64:
            return f"{clothes}を着た{scene.person}"
        if detail < 0.73:
            return f"{self.pick(LOOKS)}{clothes}を着た{scene.person}"
        noun = self.pick(self.person_nouns, 3)
        if detail < 0.81:
            return f"{noun}をつけた{scene.person}"
        return f"{clothes}を着て{noun}を持った{scene.person}"

    def action(self, scene: Scene) -> str:
        detail = self.random()
        verb = scene.verb if self.random() < 0.85 else self.pick(VERBS)
        action = f"{scene.thing}を{verb}"
        if detail < 0.26:
            return action
        if detail < 0.62:
            return self.pick(POSTURES) + action
        noun = self.pick(self.action_nouns, 3)
        if detail < 0.69:
            return f"{noun}を{verb}"
        if detail < 0.86:
            return f"{noun}を使って{action}"
        return f"{self.pick(POSTURES)}{noun}の近くにある{self.pick(COLOURS)}{action}"


def main() -> None:
    from pipeline.paper import PAPER_STATISTICS
    from pipeline.statistics import compute_statistics

    generated = compute_statistics(generate_captions(PAPER_STATISTICS["clips"]))
    for name, statistics in (("generated", generated), ("paper", PAPER_STATISTICS)):
        print(name, statistics["captions"], "captions, fallbacks", statistics["fallbacks"])
        for row, figures in statistics["table"].items():
            print(f"  {row:9}", "  ".join(f"{key} {value:<8,.6g}" for key, value in figures.items()))


if __name__ == "__main__":
    main()
