"""Feature extraction beside decoding alone: `python -m benchmarks.baselines.extraction DIR [--clips N]`.

The videos in DIR are repeated. The networks have their presets' sizes and random weights.
"""

import time
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from baselines.features.frames import View, read_frames
from baselines.processes import count_usable_cpus, open_process_pool
from pipeline.media.folder import find_videos


def create_backbones(preset: str) -> dict:
    """torch is imported here, because each decoding process imports this module again."""
    import transformers

    from baselines.device import choose_device
    from baselines.features.backbones import IMAGE_NETWORKS, MOTION_NETWORKS, RESNEXT, Backbone
    from baselines.features.resnext import ResNeXt101

    if preset == "modern":
        image = IMAGE_NETWORKS["siglip"], transformers.SiglipVisionModel(transformers.SiglipVisionConfig())
        motion = MOTION_NETWORKS["xclip"], transformers.XCLIPModel(transformers.XCLIPConfig())
    else:
        image = (
            IMAGE_NETWORKS["resnet"],
            transformers.ResNetModel(transformers.ResNetConfig(depths=[3, 8, 36, 3])),
        )
        motion = RESNEXT, ResNeXt101()
    return {
        modality: Backbone("", "", architecture, (128.0,) * 3, (64.0,) * 3, network.eval, choose_device())
        for modality, (architecture, network) in {"image": image, "motion": motion}.items()
    }


def decode_and_discard(views: Sequence[View], path: Path) -> None:
    read_frames(path, views)


def copy_videos(sources: list[Path], count: int, directory: Path) -> dict[str, Path]:
    """A trailing MP4 `free` box makes each copy's content unique, so that none is found in the cache."""
    videos = {}
    for index, source in enumerate(islice(cycle(sources), count)):
        videos[str(index)] = path = directory / f"{index}.mp4"
        path.write_bytes(source.read_bytes() + (16).to_bytes(4) + b"free" + index.to_bytes(8))
    return videos


def main() -> None:
    from baselines.features.extraction import Extractor

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="of MP4 files")
    parser.add_argument("--clips", type=int, default=1500)
    parser.add_argument("--preset", choices=["modern", "paper"], default="modern")
    arguments = parser.parse_args()
    backbones = create_backbones(arguments.preset)
    views = [backbone.architecture.view for backbone in backbones.values()]
    with TemporaryDirectory() as scratch:
        videos = copy_videos(
            list(find_videos(arguments.directory, "").values()), arguments.clips, Path(scratch)
        )
        Extractor(backbones).extract({"warm-up": videos["0"]})

        start = time.perf_counter()
        with open_process_pool(count_usable_cpus()) as pool:
            list(pool.map(partial(decode_and_discard, views), videos.values()))
        decoding_rate = len(videos) / (time.perf_counter() - start)

        start = time.perf_counter()
        extraction = Extractor(backbones, Path(scratch, "cache")).extract(videos)
        extraction_rate = len(extraction.features.clips) / (time.perf_counter() - start)
    print(
        f"{arguments.preset}, {backbones['image'].device}, {count_usable_cpus()} cores: "
        f"{extraction_rate:.3g} clips/s, {extraction_rate / decoding_rate:.0%} of decoding alone "
        f"({decoding_rate:.3g} clips/s)"
    )


if __name__ == "__main__":
    main()
