"""How long and how fast a video really is. Headers lie, so this goes by the timestamps of its packets."""

import statistics
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import av
from av.container import InputContainer

from pipeline.media.limits import MAX_SECONDS
from pipeline.refusal import Refusal

LONGEST_BROADCAST_PAUSE = 10  # seconds; FFmpeg takes a longer one for a jump of the clock, and closes it
_EXACT_CLOCKS = ("mov", "matroska")  # AVI, for one, does not record when a frame is shown


@dataclass(frozen=True)
class Timing:
    seconds: float
    frame_rate: Fraction
    bit_rate: float
    # Starts on a key frame, hides no trimmed frames, and has distinct timestamps that agree with its header.
    tidy: bool


class Clock:
    """Is shown each packet of a stream, and then knows its timing."""

    def __init__(self, stream: av.VideoStream, broadcast: bool) -> None:
        self._stream, self._broadcast = stream, broadcast
        self._tick = stream.time_base or Fraction(1)
        self._longest = int(MAX_SECONDS / self._tick)
        self._max_step = int(LONGEST_BROADCAST_PAUSE / self._tick)
        self._has_timestamps = not stream.container.format.flags & av.format.Flags.no_timestamps.value
        self._tidy = stream.container.format.name.startswith(_EXACT_CLOCKS)
        self._times: list[int] = []
        self._frame_times: list[int] = []
        self._bytes = self._durations = self._elapsed = 0

    def add(self, packet: av.Packet) -> None:
        time = packet.dts if self._broadcast or packet.pts is None else packet.pts
        if packet.pts is None or packet.is_discard or not (self._times or packet.is_keyframe):
            self._tidy = False
        if packet.is_discard:
            return
        if time is None:
            if self._has_timestamps:
                return
            time = self._durations  # an elementary stream states only its frame rate
        if self._times and self._broadcast:
            step = time - self._times[-1]
            self._elapsed += step if 0 <= step <= self._max_step else 0
        elif self._times:
            self._elapsed = time - self._times[0]
        if self._elapsed > self._longest:
            raise _too_long()
        self._times.append(time)
        self._bytes += packet.size
        self._durations += packet.duration or 0

    def add_frame(self, frame: av.VideoFrame) -> None:
        """Record one of the first decoded frames, which show whether a packet is a frame or a field."""
        if frame.pts is not None:
            self._frame_times.append(frame.pts)

    def timing(self) -> Timing:
        if not self._times:
            raise Refusal("it is damaged: its pictures have no times")
        times = self._times if self._broadcast else sorted(self._times)
        steps = [later - earlier for earlier, later in pairwise(times)]
        usual = _usual(steps) or 1 / (self._stream.guessed_rate or 1) / self._tick
        if self._broadcast:
            steps = [step if 0 <= step <= self._max_step else round(usual) for step in steps]
        seconds = float((sum(steps) + usual) * self._tick)
        if seconds > MAX_SECONDS:
            raise _too_long()
        claims = (self._stream.duration or self._durations) * self._tick, self._durations * self._tick
        tidy = (
            self._tidy
            and self._times[0] == times[0]
            and all(steps)
            and all(abs(claim - seconds) < 0.5 for claim in claims)
        )
        frame_step = self._measure_field_pair_step() or usual
        frame_rate = Fraction(1 / (frame_step * self._tick)).limit_denominator(100_000)
        return Timing(seconds, frame_rate, self._bytes * 8 / seconds, tidy)

    def _measure_field_pair_step(self) -> Fraction:
        """Return the step between decoded frames if packets outnumber them, as in field-coded H.264, or 0."""
        if len(self._frame_times) < 2:
            return Fraction(0)
        first, last = self._frame_times[0], self._frame_times[-1]
        steps = [later - earlier for earlier, later in pairwise(self._frame_times)]
        packet_count = sum(first <= time < last for time in self._times)
        return _usual(steps) if packet_count > len(steps) else Fraction(0)


def validate_duration_by_seeking(container: InputContainer, stream: av.VideoStream) -> None:
    """Refuse a video that has a packet after the limit, without reading those before it.

    This leaves `container` at an undefined position.
    """
    if stream.time_base and not container.format.flags & av.format.Flags.ts_discont.value:
        limit = (stream.start_time or 0) + int(MAX_SECONDS / stream.time_base)
        with suppress(av.FFmpegError):
            container.seek(limit, stream=stream)
            if any((packet.pts or 0) > limit for packet in container.demux(stream)):
                raise _too_long()


def _usual(steps: list[int]) -> Fraction:
    """The mean time between frames, leaving out pauses. A median alone would keep a clock's rounding."""
    forward = [step for step in steps if step > 0]
    if not forward:
        return Fraction(0)
    pause = 1.9 * statistics.median(forward)
    usual = [step for step in forward if step <= pause]
    return Fraction(sum(usual), len(usual))


def _too_long() -> Refusal:
    return Refusal(f"it is over the limit of {MAX_SECONDS // 60} minutes. Cut it into clips")
