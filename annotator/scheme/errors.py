class InputError(ValueError):
    """A file or request that Quoth refuses. The message is for the user, and names the cause."""
