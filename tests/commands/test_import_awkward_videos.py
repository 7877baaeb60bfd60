"""Files from players' and editors' test suites, imported and then played in Chromium."""

import base64
import io

import av
import numpy as np
import pytest
from PIL import Image

from pipeline.media.folder import find_videos
from tests.support.browser import chromium

pytestmark = pytest.mark.real_data

PLAY_TO_THE_END = """async content => {
    const video = Object.assign(document.createElement("video"), {muted: true});
    video.src = URL.createObjectURL(await (await fetch(`data:video/mp4;base64,${content}`)).blob());
    video.playbackRate = 8;
    await new Promise((ended, failed) => {
        video.onended = ended;
        video.onerror = () => failed(video.error.message);
        video.play().catch(failed);
    });
    // A busy machine drops frames, so the one on screen need not be the last. It says which it is.
    const frame = new VideoFrame(video), canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
    canvas.getContext("2d").drawImage(frame, 0, 0);
    return [video.duration, frame.timestamp / 1e6, canvas.toDataURL().split(",")[1]];
}"""


def as_decoded(path, moment):
    """The original's length, shape, and pictures near that moment, from a plain decoding of every frame."""
    times, pictures = [], []
    with av.open(path) as video:
        for frame in video.decode(video=0):
            times.append(frame.time)
            if abs(frame.time - times[0] - moment) < 0.05:
                pictures.append(frame.to_image().rotate(frame.rotation, expand=True))
        pixel_shape = float(video.streams.video[0].sample_aspect_ratio or 1)
    shape = pictures[0].width / pictures[0].height * pixel_shape ** (-1 if frame.rotation % 180 else 1)
    return (times[-1] - times[0]) * len(times) / (len(times) - 1), shape, pictures


def outline(picture):
    shades = np.asarray(picture.convert("L").resize((16, 16), Image.Resampling.BOX), float)
    return (shades - shades.mean()) / (shades.std() + 5)


def test_each_plays_with_the_right_shape_direction_and_length(installation, real_data):
    refused = installation.refuse("import_clips", real_data / "awkward")
    assert "Files refused: 1." in refused and "media3_sample_audio_only.mp4: it has no picture" in refused
    hashes = installation.python("print(json.dumps(dict(Clip.objects.values_list('name', 'sha256'))))")
    assert len(hashes) == 27
    originals = find_videos(real_data / "awkward")
    with chromium() as browser:
        page = browser.new_page()
        for name, sha256 in hashes.items():
            (video,) = installation.home.glob(f"files/videos/*/{sha256}.mp4")
            played, moment, png = page.evaluate(
                PLAY_TO_THE_END, base64.b64encode(video.read_bytes()).decode()
            )
            seconds, shape, pictures = as_decoded(originals[name], moment)
            shown = Image.open(io.BytesIO(base64.b64decode(png)))
            assert played == pytest.approx(seconds, abs=0.1), name
            assert shown.width / shown.height == pytest.approx(shape, rel=0.01), name
            assert min(np.abs(outline(shown) - outline(each)).mean() for each in pictures) < 0.25, name
            assert b"location" not in video.read_bytes() and b"loci" not in video.read_bytes(), name
