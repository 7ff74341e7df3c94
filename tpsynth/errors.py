"""The error that a user can fix."""


class UsageError(ValueError):
    """A mistake in a flag, file or input. The message names the cause in one line."""
