"""Finding a model's body in a recording."""

from collections.abc import Mapping

from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.body.human.binding import bind_human
from modiffae.body.human.people import MAPPABLE
from modiffae.body.own.binding import bind_own
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion


def bind(
    body: Body,
    motion: Motion,
    subject: str | None = None,
    mapping: Mapping[str, str] | None = None,
    mending: bool = True,
) -> Binding:
    """`subject` chooses one of several people, and `mapping` translates a lab's own names.
    Without `mending`, swapped, fallen and drifting markers are believed."""
    if body.layout:
        return bind_own(body, body.layout, motion, subject, mapping or {}, mending)
    return bind_human(motion, subject, mapping, body.upright, mending)


def obstacle(body: Body, motion: Motion, mapping: Mapping[str, str]) -> ModiffaeError | None:
    """Why `body` is not found in `motion` without more being said, if it is not."""
    try:
        bind(body, motion, None, mapping, mending=False)
    except ModiffaeError as error:
        return error.with_traceback(None)
    return None


def mappable(body: Body) -> tuple[str, ...]:
    """The names that a mapping may translate a file's own to."""
    if not (layout := body.layout):
        return MAPPABLE
    return layout.skeleton.joints if layout.skeleton else layout.names
