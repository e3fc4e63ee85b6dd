"""The command's messages, in terms of the studio's controls."""

import re

_CONTROLS = {
    r"it anyway with --force": "it with “Edit anyway”",
    r"--force": "“Edit anyway”",
    r"--from and --to": "“From” and “To”",
    r"--strength": "strength",
    r"--rate": "“Frame rate”",
    r"--subject": "“Person”",
    r"(\. Give|; name them with) --mapping.*": "; choose its joints under “Which point is which”",
    r"such as the packaged one with --set.*": "such as “walking”",
    r"[;,.] (?:(?![;,.] ).)*?(?<=\s)--[a-z].*": "",  # advice for which there is no control
}


def sentence(message: str) -> str:
    for flag, control in _CONTROLS.items():
        message = re.sub(flag, control, message)
    names_a_file = re.match(r"\S+\.\w+\b", message)
    return (message if names_a_file else message[:1].upper() + message[1:]).rstrip(".") + "."
