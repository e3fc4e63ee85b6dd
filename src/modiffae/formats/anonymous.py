"""Point names that say nobody's name, and can still be told apart."""

import re
from collections import Counter
from collections.abc import Sequence

from modiffae.body.names import subject_of, without_subject
from modiffae.body.sites import is_anatomical, is_side

_SIDE_CODE = re.compile(r"[LR].", re.IGNORECASE)  # as in LL_ and RL_, or LI_ and RE_


def anonymous_names(names: Sequence[str]) -> list[str]:
    """Programs put the subject before a colon, or before an underscore in most names.

    Where several subjects use the same names, they become person1, person2 and so on.
    """
    owned = [_without_colon_subject(name) for name in names]
    counts = Counter(rest.partition("_")[0] for _, rest in owned if "_" in rest)
    many = max(len(names) / 3, 2)
    subjects = {word for word, count in counts.items() if count > many and _may_be_a_name(word)}
    for at, (subject, rest) in enumerate(owned):
        word, _, bare = rest.partition("_")
        if word in subjects and bare:
            owned[at] = subject or word, bare
    if len({rest for _, rest in owned}) == len(set(owned)):
        return distinct([rest for _, rest in owned])
    people = dict.fromkeys(subject for subject, _ in owned if subject)
    prefixes = {subject: f"person{number}_" for number, subject in enumerate(people, 1)}
    return distinct([prefixes.get(subject, "") + rest for subject, rest in owned])


def distinct(names: Sequence[str]) -> list[str]:
    """With _2, _3 and so on after a name that came before."""
    taken, repeats, result = set(names), Counter[str](), []
    for name in names:
        repeats[name] += 1
        own = name
        while repeats[name] > 1 and own in taken:
            own = f"{name}_{repeats[name]}"
            repeats[name] += own in taken
        taken.add(own)
        result.append(own)
    return result


def _without_colon_subject(name: str) -> tuple[str, str]:
    subject = subject_of(name)
    return ("", name) if is_side(subject) else (subject, without_subject(name))


def _may_be_a_name(word: str) -> bool:
    return len(word) > 1 and not _SIDE_CODE.fullmatch(word) and not is_anatomical(word)
