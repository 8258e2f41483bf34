"""The errors that a user can fix. Each message names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class JurigraphError(Exception):
    """A request that cannot be carried out as given."""


class InputError(JurigraphError):
    """A file that cannot be read."""


class NotWantedError(InputError):
    """A sound file that holds nothing to store. Met in a folder, it is left out; named by itself, it is an error."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


def suggestion(given: str, known: Iterable[str]) -> str:
    """A sentence that offers the known names nearest to a wrong one."""
    names = {name.lower(): name for name in known}
    if not names:
        return "The workspace has none yet."
    if len(names) <= 15:
        return f"Choose from: {', '.join(names.values())}."
    nearest = get_close_matches(given.lower(), names, n=5, cutoff=0)
    return f"The nearest are: {'; '.join(names[name] for name in nearest)}."


def find_name(what: str, given: str, known: Iterable[str | None]) -> str:
    """The known name that was meant, in any letter case."""
    names = {name.lower(): name for name in sorted(filter(None, set(known)))}
    if given.strip().lower() not in names:
        raise JurigraphError(f"No {what} is named {given!r}. {suggestion(given, names.values())}")
    return names[given.strip().lower()]
