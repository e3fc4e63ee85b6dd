"""Finding a model's body in a recording."""

from collections.abc import Mapping

from modiffae.body.binding import Binding
from modiffae.body.body import Body
from modiffae.body.human.binding import bind_human
from modiffae.body.own.binding import bind_own
from modiffae.motion import Motion


def bind(
    body: Body, motion: Motion, subject: str | None = None, mapping: Mapping[str, str] | None = None
) -> Binding:
    """`subject` chooses one of several people, and `mapping` translates a lab's own names."""
    if body.layout:
        return bind_own(body, body.layout, motion, subject, mapping or {})
    return bind_human(motion, subject, mapping, body.upright)
