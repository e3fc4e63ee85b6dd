"""BVH: a joint hierarchy, then one row of channel values for each frame."""

import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.formats.checks import check_expansion, choose_rate, cut_off
from modiffae.formats.text import check_names, format_rows, lines_of, number_in, quoted
from modiffae.motion import Array, Joint, Motion, Rig

MAX_DEPTH = 128
MAX_JOINTS = 4096
_KINDS = ("position", "rotation", "scale")
_CHANNELS = {f"{axis}{kind}".lower(): f"{axis}{kind}" for axis in "XYZ" for kind in _KINDS}
_WORD = re.compile(r"[{}]|[^\s{}]+")
_KEY_AND_VALUE = re.compile(r"(frames|frame\s*time)\s*:?\s*(\S*)", re.IGNORECASE)
# Forward kinematics needs twelve numbers for each joint and frame; positions keep only three.
_FRAMES_AT_ONCE = 4096
_MISCOUNT = 2  # frames

Lines = Iterator[tuple[int, str]]


def decode(content: bytes, rate: float | None) -> Motion:
    lines = ((number, line) for number, line in enumerate(lines_of(content), 1) if line.strip())
    joints = _Hierarchy(lines).read()
    names = [joint.name for joint in joints]
    check_names(names)
    promised, frame_time = _header_number(lines, "Frames"), _header_number(lines, "Frame Time")
    stated = 1 / frame_time if frame_time else 0
    rate = choose_rate(rate, stated, f"says 'Frame Time: {frame_time:g}'")
    values = _read_values(lines, sum(len(joint.channels) for joint in joints))
    remarks = _check_count(int(promised), len(values))
    check_expansion(3 * len(values) * len(joints), len(content))
    rig = Rig(joints, values)
    return Motion(names, _joint_positions(rig), rate, rig=rig, remarks=remarks)


def encode(motion: Motion) -> bytes:
    rig = motion.rig
    if rig is None:
        raise ModiffaeError(
            "BVH needs a skeleton with joint rotations, and markers have none; "
            "write .c3d, .trc, .csv or .glb"
        )
    if not agrees_with_rig(motion):
        raise ModiffaeError(
            "the positions no longer agree with the skeleton's channels, which are all that BVH "
            "holds; change the rig too, or write .c3d, .trc or .csv"
        )
    frame_time = np.format_float_positional(1 / motion.rate, precision=12)
    header = [*_hierarchy_lines(rig.joints), "MOTION", f"Frames: {motion.frames}"]
    rows = format_rows(rig.values, ["%.6f"] * rig.values.shape[1], " ")
    return b"".join(["\n".join([*header, f"Frame Time: {frame_time}\n"]).encode(), *rows])


def agrees_with_rig(motion: Motion) -> bool:
    """Whether the rig's channels give the motion's positions, to 1/1000 of the longest bone."""
    rig = motion.rig
    if rig is None or [joint.name for joint in rig.joints] != list(motion.names):
        return False
    if len(rig.values) != motion.frames or not np.isfinite(rig.values).all():
        return False
    longest = max(math.hypot(*joint.offset) for joint in rig.joints) or 1
    return bool(np.allclose(_joint_positions(rig), motion.positions, 1e-5, 1e-3 * longest))


def _joint_positions(rig: Rig) -> Array:
    starts = range(0, len(rig.values), _FRAMES_AT_ONCE)
    parts = (Rig(rig.joints, rig.values[start : start + _FRAMES_AT_ONCE]) for start in starts)
    return np.concatenate([part.world_pose()[0] for part in parts])


class _Hierarchy:
    """Reads words up to MOTION, however they are spread over lines."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.line = 0
        self.words: list[str] = []  # the rest of the current line, last word first
        self.joints: list[Joint] = []

    def read(self) -> tuple[Joint, ...]:
        for number, line in self.lines:
            if line.split(maxsplit=1)[0].upper() == "HIERARCHY":
                self.line, self.words = number, _WORD.findall(line)[:0:-1]
                break
        else:
            raise ModiffaeError("is not a BVH file: it has no HIERARCHY")
        while (word := self._word()).upper() == "ROOT":
            self._joint(parent=-1, depth=1)
        if word.upper() != "MOTION" or not self.joints:
            raise self._unexpected(word, "MOTION" if self.joints else "ROOT")
        return tuple(self.joints)

    def _joint(self, parent: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise ModiffaeError(f"nests its joints more than {MAX_DEPTH} deep")
        if len(self.joints) == MAX_JOINTS:
            raise ModiffaeError(f"has more than {MAX_JOINTS} joints")
        index = len(self.joints)
        joint = Joint(self._name() or f"*{index}", parent, (0.0, 0.0, 0.0), ())
        self.joints.append(joint)
        while (word := self._word()) != "}":
            match word.upper():
                case "OFFSET":
                    joint = replace(joint, offset=self._offset())
                case "CHANNELS":
                    joint = replace(joint, channels=self._channels())
                case "JOINT":
                    self._joint(index, depth + 1)
                case "END":
                    self._name()
                    self._expect("OFFSET")
                    joint = replace(joint, end_site=self._offset())
                    self._expect("}")
                case _:
                    raise self._unexpected(word, "OFFSET, CHANNELS, JOINT, End Site or }")
        self.joints[index] = joint

    def _name(self) -> str:
        """The words before the opening brace: 3ds Max puts spaces in names."""
        words = []
        while self.words and self.words[-1] != "{":
            words.append(self.words.pop())
        self._expect("{")
        return " ".join(words)

    def _offset(self) -> tuple[float, float, float]:
        return self._number(), self._number(), self._number()

    def _channels(self) -> tuple[str, ...]:
        count = self._word()
        if count not in tuple("0123456789"):
            raise self._unexpected(count, "a channel count from 0 to 9")
        words = [self._word() for _ in range(int(count))]
        for word in words:
            if word.lower() not in _CHANNELS:
                raise self._unexpected(word, "a channel such as Xposition or Zrotation")
        return tuple(_CHANNELS[word.lower()] for word in words)

    def _number(self) -> float:
        word = self._word()
        if math.isnan(number := number_in(word)):
            raise self._unexpected(word, "a number")
        return number

    def _expect(self, wanted: str) -> None:
        if (word := self._word()).upper() != wanted:
            raise self._unexpected(word, wanted)

    def _word(self) -> str:
        if not self.words:
            self.line, line = next(self.lines, (0, ""))
            if not line:
                raise ModiffaeError("is cut off in its hierarchy")
            self.words = _WORD.findall(line)[::-1]
        return self.words.pop()

    def _unexpected(self, word: str, wanted: str) -> ModiffaeError:
        if not self.words and next(self.lines, None) is None:
            return ModiffaeError("is cut off in its hierarchy")
        return ModiffaeError(f"line {self.line}: expected {wanted}, found {quoted(word)}")


def _header_number(lines: Lines, key: str) -> float:
    number, line = next(lines, (0, ""))
    if not line.endswith("\n"):
        raise ModiffaeError("is cut off before its frames")
    match = _KEY_AND_VALUE.match(line.strip())
    if not match or match[1][-1].lower() != key[-1] or math.isnan(number_in(match[2])):
        raise ModiffaeError(f"line {number}: expected '{key}: <number>', found {quoted(line)}")
    return number_in(match[2])


def _read_values(lines: Lines, channels: int) -> Array:
    """(frames, channels). Memory follows the rows that are there, not the header's count."""
    if not channels:
        raise ModiffaeError("has no channels, so nothing in it moves")
    values = array("d")
    for number, line in lines:
        words = line.replace(",", ".").split()
        if len(words) != channels:
            if len(words) < channels and next(lines, None) is None:
                raise ModiffaeError(f"is cut off in the middle of line {number}")
            raise ModiffaeError(f"line {number}: has {len(words)} values for {channels} channels")
        row = _finite_numbers(words)
        if row is None:
            word = next((word for word in words if math.isnan(number_in(word))), line)
            raise ModiffaeError(f"line {number}: {quoted(word)} is not a number")
        values.fromlist(row)
    frames = len(values) // channels
    if not frames:
        raise ModiffaeError("holds no frames")
    return np.frombuffer(values).reshape(frames, channels)


def _check_count(promised: int, found: int) -> tuple[str, ...]:
    """Exporters miscount by a frame or two. A file that is shorter still has lost its end."""
    if promised - found > max(min(_MISCOUNT, found // 2), promised // 100):
        raise cut_off(promised, found, "; if it was trimmed on purpose, correct the count")
    remark = f"its header counts {promised:,} frames and it holds {found:,}, which were all read"
    return () if found == promised else (remark,)


def _finite_numbers(words: list[str]) -> list[float] | None:
    try:
        row = list(map(float, words))
    except ValueError:
        return None
    return row if math.isfinite(sum(row)) else None


def _hierarchy_lines(joints: tuple[Joint, ...]) -> Iterator[str]:
    yield "HIERARCHY"
    inside: list[int] = []  # the joints whose braces are open
    for index, joint in enumerate(joints):
        while inside and inside[-1] != joint.parent:
            yield from _closing_lines(joints[inside.pop()], len(inside))
        if joint.parent >= 0 and not inside:
            raise ModiffaeError("BVH needs each joint's descendants listed straight after it")
        indent = "\t" * len(inside)
        yield f"{indent}{'JOINT' if inside else 'ROOT'} {joint.name}"
        yield f"{indent}{{"
        yield f"{indent}\t{_offset_line(joint.offset)}"
        yield f"{indent}\t" + " ".join(["CHANNELS", str(len(joint.channels)), *joint.channels])
        inside.append(index)
    while inside:
        yield from _closing_lines(joints[inside.pop()], len(inside))


def _closing_lines(joint: Joint, depth: int) -> list[str]:
    lines = ["}"]
    if joint.end_site is not None:
        lines[:0] = ["\tEnd Site", "\t{", f"\t\t{_offset_line(joint.end_site)}", "\t}"]
    return ["\t" * depth + line for line in lines]


def _offset_line(offset: tuple[float, float, float]) -> str:
    return "OFFSET " + " ".join(np.format_float_positional(value, trim="0") for value in offset)
