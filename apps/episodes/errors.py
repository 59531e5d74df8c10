from apps.jobs.errors import Failure


class WrongState(Failure):
    """The episode is not in a state that allows this."""

    code = "not_active"
