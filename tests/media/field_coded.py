"""Generates field-coded (PAFF) H.264, as AVCHD camcorders write it. libx264 cannot."""

from fractions import Fraction

import av

_MACROBLOCK_SIZE = 16


def encode_unsigned(value):
    """Return the Exp-Golomb code of `value`."""
    bits = f"{value + 1:b}"
    return "0" * (len(bits) - 1) + bits


def build_nal_unit(header, bits):
    bits += "1"
    bits += "0" * (-len(bits) % 8)
    escaped, zero_count = bytearray([0, 0, 0, 1, header]), 0
    for byte in int(bits, 2).to_bytes(len(bits) // 8):
        if zero_count >= 2 and byte <= 3:
            escaped.append(3)
            zero_count = 0
        escaped.append(byte)
        zero_count = 0 if byte else zero_count + 1
    return bytes(escaped)


def build_parameter_sets(column_count, row_count, frame_rate):
    ue = encode_unsigned
    timing = f"0000 1 {1:032b} {2 * frame_rate:032b} 1 00 0 0"
    size = f"{ue(column_count - 1)} {ue(row_count - 1)}"
    sequence = f"{77:08b} {0:08b} {30:08b} {ue(0)} {ue(4)} {ue(2)} {ue(2)} 0 {size} 0 0 1 0 1 {timing}"
    picture = f"{ue(0)} {ue(0)} 0 0 {ue(0)} {ue(0)} {ue(0)} 0 00 1 1 1 0 0 0"
    return build_nal_unit(0x67, sequence.replace(" ", "")) + build_nal_unit(0x68, picture.replace(" ", ""))


def build_field(frame_index, is_bottom, macroblock_count, luma):
    """Return one intra-coded field of uncompressed grey macroblocks."""
    ue, is_idr = encode_unsigned, frame_index == 0 and not is_bottom
    marking = f"{ue(0)}00" if is_idr else "0"
    bits = f"{ue(0)}{ue(7)}{ue(0)}{frame_index % 256:08b}1{int(is_bottom)}{marking}1"
    for _ in range(macroblock_count):
        bits += ue(25)
        bits += "0" * (-len(bits) % 8) + f"{luma:08b}" * 256 + f"{128:08b}" * 128
    return build_nal_unit(0x09, "000") + build_nal_unit(0x65 if is_idr else 0x61, bits)


def write_field_coded_video(path, frame_count, frame_rate=25, width=64, height=64):
    """Write one packet for each field. The luma of frame `n` is `16 + 4 * n`."""
    column_count, row_count = width // _MACROBLOCK_SIZE, height // (2 * _MACROBLOCK_SIZE)
    with av.open(path, "w", format="mpegts") as container:
        stream = container.add_mux_stream("h264", rate=frame_rate, width=width, height=height)
        for field_index in range(2 * frame_count):
            frame_index, is_bottom = divmod(field_index, 2)
            data = build_field(frame_index, is_bottom, column_count * row_count, 16 + 4 * frame_index)
            if field_index == 0:
                delimiter_length = len(build_nal_unit(0x09, "000"))
                parameter_sets = build_parameter_sets(column_count, row_count, frame_rate)
                data = data[:delimiter_length] + parameter_sets + data[delimiter_length:]
            packet = av.Packet(data)
            packet.stream, packet.time_base = stream, Fraction(1, 2 * frame_rate)
            packet.pts = packet.dts = field_index
            container.mux(packet)
    return path
