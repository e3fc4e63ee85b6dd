"""The keyframes that a page shows where scripts do not run."""

from modiffae.differences.moments import PASSAGE_OF
from modiffae.viewer.drawing import Drawing
from modiffae.viewer.scene import Scene
from modiffae.viewer.strip import strip

_SHOWN = [PASSAGE_OF[moment] for moment in ("start", "out", "turn")]


def still_of(scene: Scene) -> Drawing:
    """Of the repetition and from the side that show the main change, and few enough for a phone."""
    steps, cue = scene.in_step, next((one for one in scene.cues if one.knot is not None), None)
    if steps.cyclic or cue is None or cue.knot is None:
        return strip(scene.actors)
    stage = int(steps.stages[cue.knot])
    stages = sorted({*_SHOWN[: 1 if stage > _SHOWN[-1] else 2], _SHOWN[-1], stage})
    return strip(scene.actors, steps.times[[cue.knot - stage + at for at in stages]], cue)
