"""The two ways in which a command can fail without giving a verdict."""


class CountercaseError(Exception):
    """An error whose message is one line fit to show to the user."""

    exit_status = 4


class UserError(CountercaseError):
    """The user's mistake: a missing file, a reference that fails the samples, an input past a limit."""

    exit_status = 2


class SetUpError(UserError):
    """This machine lacks a library, or a version of a language, that a program needs."""


class Fault(CountercaseError):
    """A failure of ours, the sandbox's, a checker's or a server's. It is never a verdict and never a reward."""
