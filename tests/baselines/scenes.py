"""Small generated releases. A clip's features and its video both show its place, person and action."""

import itertools
import json
import random

import av
import numpy as np

PLACES = ["台所", "広い公園", "白い壁の部屋"]
PEOPLE = ["男性", "赤い服の女の子", "眼鏡をかけた女性"]
ACTIONS = ["本を読んでいる", "水を飲んでいる", "ギターを弾いている", "踊っている"]
SCENES = list(itertools.product(range(3), range(3), range(4)))

QUICK = ["--epochs", "2", "--hidden-size", "16", "--beam-width", "2", "--tokenizer", "char"]


def scene_of(clip):
    return random.Random(clip).choice(SCENES)


def line_of(clip):
    place, person, action = scene_of(clip)
    precise = {"place": PLACES[place], "person": PEOPLE[person], "action": ACTIONS[action]}
    captions = [precise, precise, precise | {"place": "屋内", "person": "人"}]
    return {"clip": clip, "label": "", "source": clip, "video": None, "sha256": None, "captions": captions}


def write_split(path, lines):
    path.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")


def read_split(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_release(folder, train=12, dev=3, test=4, videos=False):
    """Also writes features.npz beside the release."""
    folder.mkdir()
    clips = []
    for split, size in {"train": train, "dev": dev, "test": test}.items():
        lines = [line_of(f"{split}/{number}") for number in range(size)]
        for line in lines if videos else []:
            line["video"] = f"videos/{line['clip']}.mp4"
            write_scene(folder / line["video"], line["clip"])
        write_split(folder / f"{split}.jsonl", lines)
        clips += [line["clip"] for line in lines]
    np.savez(folder.parent / "features.npz", **features_of(clips))
    return folder


def features_of(clips):
    """The image shows the place and the person, and the motion shows the action."""
    scenes = np.array([scene_of(clip) for clip in clips])
    noise = np.random.default_rng(0).normal(0, 0.1, (len(clips), 16, 3))
    place, person, action = (np.tile(np.eye(4)[scenes[:, slot]], 4) + noise[:, :, slot] for slot in range(3))
    return {"clips": np.array(clips), "image": np.hstack([place, person]), "motion": action}


def write_scene(path, clip):
    colour = np.array(scene_of(clip)) * 70 + random.Random(clip).sample(range(20), 3)
    write_video(path, np.broadcast_to(colour.astype(np.uint8), (6, 32, 48, 3)))


def write_video(path, frames, rate=10):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", rate, {"crf": "10", "preset": "ultrafast"})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame))))
        file.mux(stream.encode())
    return path


def results_in(folder):
    return json.loads((folder / "results.json").read_bytes())


def rows_in(folder):
    return {(row["task"], row["system"], row["modality"]): row for row in results_in(folder)["rows"]}
