"""What a video file really holds. Its first picture says more than its header does."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import av
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData

from pipeline.media.limits import INPUT_OPTIONS, MAX_DECODER_PIXELS, MAX_PIXELS, MAX_SECONDS
from pipeline.media.timing import Clock, Timing, validate_duration_by_seeking
from pipeline.refusal import Refusal

_HDR_TRANSFERS = {16: "smpte2084", 18: "arib-std-b67"}
_UNSPECIFIED, _BT2020 = 2, 9
_FIELD_DETECTION_FRAME_COUNT = 16


class Orientation(NamedTuple):
    """The operations that make a stored frame upright: the transposition first, then the flips."""

    transpose: bool = False
    flip_horizontal: bool = False
    flip_vertical: bool = False


class Crop(NamedTuple):
    """Pixels that the container removes from each edge of a stored frame."""

    top: int = 0
    bottom: int = 0
    left: int = 0
    right: int = 0


@dataclass(frozen=True)
class Video:
    stream: int
    codec: str
    profile: str
    level: int
    pixel_format: str
    width: float  # of the first frame as it should be shown: cropped, upright, and in square pixels
    height: float
    sample_aspect_ratio: float
    orientation: Orientation
    crop: Crop
    stored_as_shown: bool
    hdr_transfer: str
    names_its_colours: bool
    has_camera_notes: bool
    broadcast: bool  # may start in mid-picture, and its clock may jump
    timing: Timing

    @property
    def assumed_color_matrix(self) -> str | None:
        """Where a file names no matrix, players take high definition for BT.709 and the rest for BT.601."""
        if self.names_its_colours:
            return None
        return "bt709" if min(self.width, self.height) >= 720 else "bt601"


@contextmanager
def open_container(file: Path | IO[bytes]) -> Iterator[InputContainer]:
    """Open `file` with the allowed demuxers. An FFmpeg error inside the block becomes a `Refusal`."""
    if isinstance(file, Path):
        file = file.absolute()  # FFmpeg would take the start of `take:1.mp4` for a protocol
    else:
        file.seek(0)
    limits = {"max_pixels": str(MAX_DECODER_PIXELS)}
    try:
        with av.open(file, "r", options=limits, container_options=INPUT_OPTIONS) as container:
            for stream in container.streams.video:
                if stream.codec_context is not None:
                    stream.codec_context.options = dict(limits)
                    stream.codec_context.thread_count = 1  # callers decode several videos at once
            yield container
    except av.FFmpegError as error:
        raise Refusal(f"it is damaged, or is not a video ({error.strerror})") from error


def probe(file: Path | IO[bytes]) -> Video:
    with open_container(file) as container:
        if (container.duration or 0) <= MAX_SECONDS * av.time_base:
            return _describe(container)
        validate_duration_by_seeking(container, _select_stream(container))
    with open_container(file) as container:
        return _describe(container)


def contains_video(path: Path) -> bool:
    """Return whether `path` has a video stream of at least two frames, whatever its extension is."""
    with suppress(Refusal, OSError):
        if path.is_file():
            with open_container(path) as container:
                packets = (packet for packet in container.demux(_select_stream(container)) if packet.size)
                return len(list(islice(packets, 2))) == 2
    return False


def validate_frame_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Refusal(f"its {width}×{height} picture is over the limit of {MAX_PIXELS:,} pixels")


def compute_display_size(
    frame: av.VideoFrame, sample_aspect_ratio: float, orientation: Orientation, crop: Crop
) -> tuple[float, float]:
    """Return the width and height of `frame` once it is cropped, upright and in square pixels."""
    width = max(1, frame.width - crop.left - crop.right) * sample_aspect_ratio
    height = float(max(1, frame.height - crop.top - crop.bottom))
    return (height, width) if orientation.transpose else (width, height)


def decode_packet(packet: av.Packet, broadcast: bool) -> list[av.VideoFrame]:
    """Return the frames that `packet` completes. Invalid data is skipped only in a broadcast."""
    try:
        return [frame for frame in packet.decode() if isinstance(frame, av.VideoFrame)]
    except av.InvalidDataError:
        if broadcast:
            return []
        raise
    except av.ArgumentError as error:  # the decoder enforces `max_pixels`, and does not report the size
        raise Refusal(f"its picture is over the limit of {MAX_PIXELS:,} pixels, or is damaged") from error


def _select_stream(container: InputContainer) -> av.VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    if not streams:
        raise Refusal("it has no picture")
    stream = container.streams.best("video")
    stream = stream if isinstance(stream, av.VideoStream) and stream in streams else streams[0]
    if stream.codec_context is None:
        raise Refusal("its picture is in a format that FFmpeg cannot decode")
    return stream


def _describe(container: InputContainer) -> Video:
    stream = _select_stream(container)
    validate_frame_size(stream.codec_context.width, stream.codec_context.height)
    broadcast = bool(container.format.flags & av.format.Flags.ts_discont.value)
    sample_aspect_ratio, crop = float(stream.sample_aspect_ratio or 1), _read_crop(stream)
    frame, timing = _read_packets(container, stream, broadcast)
    orientation = _read_orientation(frame)
    width, height = compute_display_size(frame, sample_aspect_ratio, orientation, crop)
    return Video(
        stream=stream.index,
        codec=stream.codec_context.name,
        profile=stream.codec_context.profile or "",
        level=stream.codec_context.level,
        pixel_format=frame.format.name,
        width=width,
        height=height,
        sample_aspect_ratio=sample_aspect_ratio,
        orientation=orientation,
        crop=crop,
        stored_as_shown=abs(width - frame.width) < 1
        and not (any(crop) or any(orientation) or frame.rotation),
        hdr_transfer=_hdr_transfer(frame),
        names_its_colours=frame.colorspace != _UNSPECIFIED,
        has_camera_notes=any(
            notes.type == SideData.SEI_UNREGISTERED and b"x264 - core" not in bytes(notes)
            for notes in frame.side_data.values()
        ),
        broadcast=broadcast,
        timing=timing,
    )


def _hdr_transfer(frame: av.VideoFrame) -> str:
    # VP9 cannot name its transfer, so HDR that has been cut may show only as 10-bit BT.2020.
    if (
        frame.color_trc == _UNSPECIFIED
        and frame.colorspace == _BT2020
        and frame.format.components[0].bits > 8
    ):
        return "smpte2084"
    return _HDR_TRANSFERS.get(frame.color_trc, "")


def _read_crop(stream: av.VideoStream) -> Crop:
    side_data = stream.codec_context.coded_side_data.get("frame_cropping")
    return Crop(*struct.unpack("<4I", side_data[:16])) if side_data else Crop()


def _read_orientation(frame: av.VideoFrame) -> Orientation:
    """Read the display matrix of `frame`, rounding its rotation to a multiple of 90 degrees."""
    if SideData.DISPLAYMATRIX not in frame.side_data:
        return Orientation()
    x_from_x, y_from_x, _, x_from_y, y_from_y, *_ = struct.unpack(
        "9i", bytes(frame.side_data[SideData.DISPLAYMATRIX])
    )
    if abs(y_from_x) > abs(x_from_x):
        return Orientation(True, x_from_y < 0, y_from_x < 0)
    return Orientation(False, x_from_x < 0, y_from_y < 0)


def _read_packets(
    container: InputContainer, stream: av.VideoStream, broadcast: bool
) -> tuple[av.VideoFrame, Timing]:
    """Read every packet, and return the first frame and the timing.

    Only the first frame is decoded, unless the stream may be field-coded.
    """
    clock, first_frame, frames_to_decode = Clock(stream, broadcast), None, 1
    for packet in container.demux(stream):
        if packet.is_corrupt and not broadcast:
            raise Refusal("it is cut short or damaged. Copy or download it again")
        if packet.size:
            clock.add(packet)
        for frame in decode_packet(packet, broadcast) if frames_to_decode > 0 else ():
            if first_frame is None:
                first_frame = frame
                if stream.codec_context.name == "h264" and (broadcast or frame.interlaced_frame):
                    frames_to_decode = _FIELD_DETECTION_FRAME_COUNT
            clock.add_frame(frame)
            frames_to_decode -= 1
    if first_frame is None:
        raise Refusal("it is damaged: none of its pictures can be decoded")
    return first_frame, clock.timing()
