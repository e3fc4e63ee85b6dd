"""HTML in which every plain string is text: only `Html` passes as markup."""

from collections.abc import Iterable, Sequence
from html import escape


class Html(str):
    """Markup that this module made."""


def join(parts: Iterable[object]) -> Html:
    return Html("".join(each if isinstance(each, Html) else escape(str(each)) for each in parts))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`class_` stands for `class`, and `aria_label` for `aria-label`. None leaves one out."""
    stated = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{stated}>" + ("" if name == "img" else f"{join(children)}</{name}>"))


def table(
    header: Sequence[object],
    rows: Iterable[Sequence[object]],
    caption: str = "",
    kind: str | None = None,
) -> Html:
    """A row's first item is its heading. Items that are not `td` tags yet are put into one."""

    def cell(item: object) -> object:
        return item if isinstance(item, Html) and item.startswith("<td") else tag("td", item)

    head = tag("tr", *(tag("th", tag("span", each), scope="col") for each in header))
    body = (tag("tr", tag("th", first, scope="row"), *map(cell, rest)) for first, *rest in rows)
    whole = tag("table", tag("thead", head), tag("tbody", *body), class_=kind)
    return tag("figure", tag("figcaption", caption) if caption else "", whole)
