"""A motion as glTF: into the character that it came from, or else as a stick figure."""

from collections import Counter

from modiffae.errors import ModiffaeError
from modiffae.formats.bvh import agrees_with_rig
from modiffae.formats.conversion import character_of
from modiffae.formats.gltf.accessors import size_of
from modiffae.formats.gltf.beside import from_mapping
from modiffae.formats.gltf.character import Character
from modiffae.formats.gltf.document import opened
from modiffae.formats.gltf.keys import Keys, new_keys
from modiffae.formats.gltf.mark import mark
from modiffae.formats.gltf.packing import Draft, as_glb, as_gltf
from modiffae.formats.gltf.schema import Json
from modiffae.formats.gltf.stick_figure import stick_figure
from modiffae.formats.gltf.storage import store
from modiffae.motion import Array, Motion


def encode(motion: Motion, binary: bool) -> bytes:
    if character := character_of(motion):
        draft = _edited(character, motion)
        return as_glb(draft) if binary else as_gltf(draft)
    content = stick_figure(motion)
    return content if binary else as_gltf(Draft.of(opened(content, from_mapping({}))))


def _edited(character: Character, motion: Motion) -> Draft:
    if not agrees_with_rig(motion):
        raise ModiffaeError(
            "the positions no longer agree with the skeleton's channels, which are all that the "
            "character follows; change the rig too, or write .c3d, .trc or .csv"
        )
    draft = Draft.of(character.document)
    animation = draft.json["animations"][character.animations.index(character.animation)]
    changed, added = new_keys(character, motion)
    for (node, path), keys in added.items():
        changed[len(animation["channels"])] = keys
        animation["channels"].append({"target": {"node": node, "path": path}})
        _without_matrix(draft.json["nodes"][node], character, node)
    if changed:
        _rekey(draft, animation, changed)
    if motion.provenance:
        mark(animation, motion.provenance)
        mark(draft.json["asset"], motion.provenance)
    return draft


def _without_matrix(described: Json, character: Character, node: int) -> None:
    """An animated node may have none."""
    if described.pop("matrix", None):
        column = character.player.columns[node]
        described |= {path: own[0, column].tolist() for path, own in character.player.rest.items()}


def _rekey(draft: Draft, animation: Json, changed: dict[int, Keys]) -> None:
    channels, samplers = animation["channels"], animation["samplers"]
    dropped = {each[end] for each in samplers for end in ("input", "output")}
    users = Counter(channel.get("sampler") for channel in channels)
    arrays: dict[tuple[str, int, bytes], Array] = {}
    wanted: list[tuple[Json, str, tuple[str, int, bytes]]] = []
    for number, keys in changed.items():
        sampler = _own_sampler(channels[number], samplers, users)
        ends = {"input": keys.times[:, None]}
        if keys.values is not None:
            # Morph weights are stored singly, however many a key has.
            width = size_of(draft.source, sampler["output"])[1] if sampler else keys.values.shape[1]
            ends["output"] = keys.values.reshape(-1, width)
            sampler["interpolation"] = "LINEAR"
        for end, values in ends.items():
            content = end, values.shape[1], values.astype("<f4").tobytes()
            arrays[content] = values
            wanted.append((sampler, end, content))
    for sampler, end, _ in wanted:
        sampler[end] = len(draft.json["accessors"])  # none, so that the old one counts as unused
    accessors = dict(zip(arrays, store(draft, list(arrays.values()), dropped), strict=True))
    for sampler, end, content in wanted:
        sampler[end] = accessors[content]


def _own_sampler(channel: Json, samplers: list[Json], users: Counter[int | None]) -> Json:
    """One that no other channel uses; empty for a new channel."""
    old = channel.get("sampler")
    if old is None or users[old] > 1:
        users[old] -= 1
        channel["sampler"] = len(samplers)
        samplers.append({} if old is None else dict(samplers[old]))
    sampler: Json = samplers[channel["sampler"]]
    return sampler
