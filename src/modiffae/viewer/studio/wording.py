"""The command's messages, in terms of the studio's controls."""

import re

_CONTROLS = {
    r"it anyway with --force": "it with “Edit anyway”",
    r"--force edits it anyway": "“Edit anyway” overrules that",
    r"--force": "“Edit anyway”",
    r"--from and --to": "“From” and “To”",
    r"--strength": "strength",
    r"--rate": "“Frame rate”",
    r"--subject": "“Person”",
    r"(\. Give|; name them with) --mapping.*": "; choose its joints under “Which point is which”",
    r"such as the packaged one with --set.*": "such as “walking”",
    r"[;,.] (?:(?![;,.] ).)*?(?<=\s)--[a-z].*": "",  # advice for which there is no control
}


def sentence(message: str, of_another_file: bool = False) -> str:
    if of_another_file:
        message = re.sub(r"\. Give --mapping.*", "; open it as a recording to name them", message)
    for flag, control in _CONTROLS.items():
        message = re.sub(flag, control, message)
    names_a_file = re.match(r"[^:]*\.\w{3,4}:", message)
    return (message if names_a_file else message[:1].upper() + message[1:]).rstrip(".") + "."
