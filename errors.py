"""The error for a user's mistake, and the wording for a name that does not exist."""

from collections.abc import Iterable
from difflib import get_close_matches


class LexhouseError(Exception):
    """Something that the user can put right. The message gives the value, the cause and the fix."""


def unknown(what: str, name: str, known: Iterable[str], where: str = "") -> LexhouseError:
    """The error for `name`, with the nearest of the `known` names as suggestions."""
    names = {each.casefold(): each for each in known}
    wanted = name.casefold()
    near = get_close_matches(wanted, names, 3, 0.7)
    if len(wanted) > 2:
        near += sorted((each for each in names if wanted in each and each not in near), key=len)[:2]
    message = f'There is no {what} "{name}"{where}.'
    if near:
        message += " Did you mean " + " or ".join(f'"{names[each]}"' for each in near) + "?"
    elif 0 < len(names) <= 12:
        message += " Choose from: " + ", ".join(names.values()) + "."
    return LexhouseError(message)
