"""HTML from Jinja templates, in which every value is text unless it is marked safe."""

from functools import cache

from jinja2 import Environment, StrictUndefined, Template


def filled(template: str, **values: object) -> str:
    return _compiled(template).render(values)


@cache
def _compiled(template: str) -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {}  # unsorted: joints go from the trunk outwards
    return environment.from_string(template)
