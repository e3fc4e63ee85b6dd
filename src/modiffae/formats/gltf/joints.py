"""Which of a scene's nodes are a skeleton's joints, and what to call them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from modiffae.errors import ModiffaeError
from modiffae.formats.anonymous import distinct
from modiffae.formats.bvh import MAX_JOINTS
from modiffae.formats.gltf.nodes import Hierarchy
from modiffae.formats.gltf.schema import Skin

_UNFIT = re.compile(r"[\s{}\x00-\x1f\x7f-\x9f]+")  # for other formats' names


def find_joints(tree: Hierarchy, skins: Sequence[Skin], animated: Collection[int]) -> list[int]:
    """Depth first: the joints of the skeletons that move, with the nodes between them.

    A file of animations alone may have no skin. There, joints are what moves on what moves.
    """
    joints = {joint for skin in skins for joint in skin.joints}
    if not joints:
        above = {each for node in animated for each in tree.ancestors(node) if each in animated}
        joints = {node for node in animated if above & {node, *tree.ancestors(node)}}
    if not joints:
        raise ModiffaeError("has no skeleton: it needs a skin, or animated nodes on one another")
    roots: dict[int, int] = {}
    for node in tree.with_ancestors(joints):
        if (parent := tree.parents[node]) in roots or node in joints:
            roots[node] = roots.get(parent, node)
    moving = {roots[node] for node in animated if node in roots}
    if not moving:
        raise ModiffaeError("its animation moves no joint")
    found = [node for node, root in roots.items() if root in moving]
    if len(found) > MAX_JOINTS:
        raise ModiffaeError(f"has more than {MAX_JOINTS} joints")
    return found


def joint_names(tree: Hierarchy, joints: Sequence[int]) -> list[str]:
    """Distinct. Characters that share joint names become subjects, named after their armatures."""

    def name_of(node: int) -> str:
        return _UNFIT.sub(" ", tree.nodes[node].name or "").strip() or f"node{node}"

    names, members = [name_of(joint) for joint in joints], set(joints)
    roots = [[at for at in (own, *tree.ancestors(own)) if at in members][-1] for own in joints]
    owners = Counter(name for name, _ in set(zip(names, roots, strict=True)))
    if 2 * sum(owners[name] > 1 for name in names) > len(names):
        armatures = {
            root: tree.parents[root] if tree.parents[root] >= 0 else root for root in roots
        }
        subjects = distinct([name_of(node).replace(":", "_") for node in armatures.values()])
        subject_of = dict(zip(armatures, subjects, strict=True))
        names = [
            f"{subject_of[root]}:{name.rpartition(':')[2]}"
            for name, root in zip(names, roots, strict=True)
        ]
    return distinct(names)
