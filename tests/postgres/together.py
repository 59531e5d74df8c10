from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from apps.jobs.errors import Failure


def together(work, arguments):
    """Each call has a thread, and all begin at once. A refusal is returned in place of its result."""
    arguments = list(arguments)
    barrier = Barrier(len(arguments))

    def call(argument):
        barrier.wait()
        try:
            return work(argument)
        except Failure as failure:
            return failure
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(call, arguments))
