"""Failures that the user can act on."""


class LprError(Exception):
    """Shown as one line that names the cause, with no traceback."""

    exit_status = 1


class UsageError(LprError):
    """The command was called wrongly."""

    exit_status = 2
