from apps.jobs.errors import Failure


class Refusal(Exception):
    """A request that is answered with an HTTP status and a `detail`."""

    def __init__(self, status: int, detail: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(detail)
        self.status, self.headers = status, headers or {}


class Starting(Refusal):
    """Nothing was run, and the client keeps asking."""

    def __init__(self, detail: str) -> None:
        super().__init__(503, detail, {"X-Backend-State": "starting", "Retry-After": "2"})


class Fault(Failure):
    """Not the model's doing. It reaches the client as an error, and never as a reward."""
