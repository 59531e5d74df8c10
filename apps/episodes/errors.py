from apps.jobs.errors import Failure


class WrongState(Failure):
    """The episode is not in a state that allows this."""

    code = "not_active"


class Refused(Failure):
    """What the solver handed in cannot be taken, so there is nothing to grade. It is no fault."""
