"""Puts a place, a person and an action together, as a video and as captions."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import av
from av.video.reformatter import VideoReformatter
from PIL import Image

from pipeline.demo import actions, people, places
from pipeline.demo.pen import Pen
from pipeline.text.template import Phrases

FRAME_RATE, FRAMES, FRAMES_PER_TURN = 24, 120, 30
GROUND = 320
FIGURE_SIZE, FIGURE_FEET = (270, 280), (110, 268)


@dataclass(frozen=True)
class DemoClip:
    clip: str
    label_ja: str
    captions: tuple[Phrases, ...]


class Scene(NamedTuple):
    name: str
    place: places.Place
    person: people.Person
    action: actions.Action


SCENES = (
    Scene("park", places.PARK, people.BOY_IN_A_CAP, actions.KICKING),
    Scene("kitchen", places.KITCHEN, people.MAN_IN_BLUE, actions.COOKING),
    Scene("beach", places.BEACH, people.WOMAN_IN_RED, actions.WAVING),
    Scene("street", places.STREET, people.MAN_IN_GREEN, actions.WALKING),
    Scene("living_room", places.LIVING_ROOM, people.GRANDMOTHER, actions.READING),
    Scene("snow", places.SNOWFIELD, people.BOY_IN_A_CAP, actions.JUMPING),
    Scene("classroom", places.CLASSROOM, people.GIRL_IN_PINK, actions.SWEEPING),
    Scene("beach", places.BEACH, people.MAN_IN_GREEN, actions.RUNNING),
    Scene("living_room", places.LIVING_ROOM, people.GIRL_IN_PINK, actions.DANCING),
    Scene("kitchen", places.KITCHEN, people.GRANDMOTHER, actions.DRINKING),
    Scene("park", places.PARK, people.WOMAN_IN_RED, actions.WALKING),
    Scene("street", places.STREET, people.MAN_IN_BLUE, actions.WAVING),
)


def write_demo_clips(folder: Path) -> list[DemoClip]:
    """Writes each scene to `folder/LABEL/NAME.mp4`, in a form that an import only has to remux."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda scene: _write(scene, folder), SCENES))


def _write(scene: Scene, folder: Path) -> DemoClip:
    clip = f"{scene.action.label}/{scene.name}"
    (folder / scene.action.label).mkdir(parents=True, exist_ok=True)
    with av.open(str(folder / f"{clip}.mp4"), "w") as video:
        stream = video.add_stream("libx264", FRAME_RATE, {"preset": "superfast", "crf": "18", "threads": "1"})
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = places.WIDTH, places.HEIGHT, "yuv420p"
        reformatter = VideoReformatter()
        for picture in _frames(scene):
            frame = av.VideoFrame.from_bytes(picture.tobytes(), *picture.size, format="rgba")
            video.mux(stream.encode(reformatter.reformat(frame, format="yuv420p")))
        video.mux(stream.encode(None))
    phrases = scene.place.phrases, scene.person.phrases, scene.action.phrases
    return DemoClip(clip, scene.action.label_ja, tuple(map(Phrases, *phrases, strict=True)))


def _frames(scene: Scene) -> Iterator[Image.Image]:
    pen = Pen((places.WIDTH, places.HEIGHT))
    scene.place.draw(pen)
    background = pen.picture()
    figures = [_figure(scene, frame / FRAMES_PER_TURN) for frame in range(FRAMES_PER_TURN)]
    for frame in range(FRAMES):
        x = round(places.WIDTH / 2 + scene.action.travel * (frame / FRAMES - 0.5))
        picture, figure = background.copy(), figures[frame % FRAMES_PER_TURN]
        picture.paste(figure, (x - FIGURE_FEET[0], GROUND - FIGURE_FEET[1]), figure)
        yield picture


def _figure(scene: Scene, turn: float) -> Image.Image:
    pen, pose = Pen(FIGURE_SIZE, FIGURE_FEET), scene.action.pose(turn)
    body = people.Body(pose)
    pen.oval(4, 0, 44 - pose.lift / 4, 7, scene.place.shadow)
    if scene.action.behind:
        scene.action.behind(pen, body, turn)
    people.draw_person(pen, scene.person, body)
    if scene.action.in_front:
        scene.action.in_front(pen, body, turn)
    return pen.picture()
