"""Errors that a user can mend. Each message is one line, with the cause and the cure."""


class SituateError(Exception):
    """Bad input, or a fault in the surroundings."""


class UnreadableError(SituateError):
    """One file cannot be read. Indexing names it and goes on."""


class NotHeldError(SituateError):
    """A client named what is not in the library."""


class ConflictError(SituateError):
    """A client gave a name that is taken, that several documents have, or that now leads elsewhere."""
