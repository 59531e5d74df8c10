"""Daphne's server, mended for a response that fails after it has begun."""

from typing import Any

from daphne.http_protocol import WebRequest
from daphne.server import Server


class AbortingServer(Server):
    """Resets such a response's connection, so that no client or proxy takes its part for the whole.

    Daphne would try to send an error page. That raises, which leaves the client waiting for ever, and ends
    the loop in which Daphne forgets closed connections.
    """

    def protocol_connected(self, protocol: Any) -> None:
        super().protocol_connected(protocol)
        if isinstance(protocol, WebRequest):
            send_error_page = protocol.handle_exception

            def handle_exception(exception: BaseException) -> None:
                if not protocol._response_started:
                    send_error_page(exception)
                elif protocol.channel and not protocol.finished:
                    protocol.transport.abortConnection()

            protocol.handle_exception = handle_exception
