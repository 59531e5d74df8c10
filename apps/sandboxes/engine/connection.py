"""Finding the engine, and putting its errors into the console's terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import docker
import docker.errors
import requests

from apps.sandboxes.errors import Missing, NoEngine, NotRunning, SandboxError

PLATFORM = "linux/amd64"
NO_ENGINE = "No container engine answers. Start Docker, or run `mimo-console setup`."


@cache
def _client() -> docker.APIClient:
    return docker.from_env(timeout=1800, max_pool_size=64).api


@contextmanager
def engine() -> Iterator[docker.APIClient]:
    try:
        yield _client()
    except docker.errors.NotFound as error:
        raise Missing(str(error.explanation)) from error
    except docker.errors.APIError as error:
        reason = str(error.explanation)
        if any(
            words in reason for words in ("is not running", "is paused", "stopped container", "stopped state")
        ):
            raise NotRunning("The sandbox is not running.") from error
        raise SandboxError(f"The container engine refused: {reason}") from error
    except (docker.errors.DockerException, requests.RequestException, ConnectionError) as error:
        raise NoEngine(NO_ENGINE) from error
