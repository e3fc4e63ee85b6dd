"""The front of a C3D file: its header and its parameters."""

import struct
from typing import NamedTuple

from modiffae.errors import ModiffaeError
from modiffae.formats.c3d.parameters import BLOCK, Groups, parse_parameters
from modiffae.formats.c3d.processors import Processor, shortest

MOST = 0xFFFF  # that a 16-bit word can count


class Header(NamedTuple):
    points: int
    analog_words: int  # in each frame
    first_frame: int
    last_frame: int
    data_block: int
    analog_samples: int  # of each channel in each frame
    scale: float  # negative where the data are floats
    rate: float


def read_front(content: bytes) -> tuple[Processor, Header, Groups]:
    if len(content) < 2 or content[1] != 80 or content[0] < 2:
        raise ModiffaeError("is not a C3D file")
    start = block_start(content[0])
    if len(content) < start + 4:
        raise ModiffaeError("is cut off before its parameters, or is not a C3D file")
    if content[start + 3] not in tuple(Processor):
        raise ModiffaeError("is not a C3D file: it names no known processor type")
    processor = Processor(content[start + 3])
    scale, _, rate = processor.floats(content, 12, 3).tolist()
    counts = struct.unpack_from(f"{processor.byte_order}4H6x2H", content, 2)
    header = Header._make([*counts, scale, rate])

    # Either the count of the parameters' blocks or the start of the data may be wrong.
    data_start = block_start(header.data_block)
    end = max(data_start, start + content[start + 2] * BLOCK)
    groups = parse_parameters(content[start:end], processor)
    if start < data_start < end and groups["POINT"].number("DATA_START") == header.data_block:
        groups = parse_parameters(content[start:data_start], processor)
    return processor, header, groups


def block_start(block: int) -> int:
    """In bytes. Blocks are counted from 1."""
    return (block - 1) * BLOCK


def stated_rate(header: Header, groups: Groups) -> float:
    """Frames a second; 0 where the file states none."""
    rates = (groups["POINT"].number("RATE"), header.rate, groups["ROTATION"].number("RATE"))
    return shortest(next((rate for rate in rates if rate > 0), 0))
