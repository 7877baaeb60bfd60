"""HDR to ordinary colours, with the curve that a clip's playable copy gets.

Read as ordinary video, HDR looks pale, and captions name the colours of clothes. PyAV has no zscale, and
its scaler spends seconds on a table for each file, so this works on the small frames that we keep.
"""

import numpy as np

PEAK = 1000 / 203  # in units of reference white
KNEE = 0.3  # darker pixels are left as they are
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def tone_map(pixels: np.ndarray, transfer: str) -> np.ndarray:
    """From 16-bit BT.2020 RGB to 8-bit BT.709."""
    signal = pixels.astype(np.float32) / 65535
    light = (_pq_light(signal) if transfer == "smpte2084" else _hlg_light(signal)) @ BT2020_TO_BT709.T
    brightest = np.maximum(light.max(axis=-1, keepdims=True), KNEE)
    excess = brightest - KNEE
    squeezed = KNEE + excess / (1 + excess * (1 / (1 - KNEE) - 1 / (PEAK - KNEE)))
    return (255 * (light * squeezed / brightest).clip(0, 1) ** (1 / 2.4)).round().astype(np.uint8)


def _pq_light(signal: np.ndarray) -> np.ndarray:
    """The constants here and below are those of ITU-R BT.2100."""
    power = signal ** (1 / 78.84375)
    return (
        10 * PEAK * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578)
    )


def _hlg_light(signal: np.ndarray) -> np.ndarray:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return PEAK * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
