"""Daphne's server, mended for a long body, a slow reader, and a response that fails after it has begun."""

from typing import Any

from daphne.http_protocol import WebRequest
from daphne.server import Server

from mimo_site.bodies import intake
from mimo_site.bodies.outflow import Valve
from mimo_site.shortcut import Shortcut

VALVE = "valve"  # among what Daphne keeps about a connection


class AbortingServer(Server):
    """Resets a failed response's connection, so that no client or proxy takes its part for the whole.

    Daphne would try to send an error page. That raises, which leaves the client waiting for ever, and ends
    the loop in which Daphne forgets closed connections.
    """

    def __init__(self, application: intake.Application, **options: Any) -> None:
        super().__init__(intake.reading_stored_bodies(application), **options)

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "websocket":
            scope = {**scope, "shortcut": Shortcut(protocol)}
        return super().create_application(
            protocol, {**scope, intake.BODY: getattr(protocol, intake.BODY, None)}
        )

    async def handle_reply(self, protocol: Any, message: intake.Message) -> None:
        details = self.connections.get(protocol, {})
        has_more = message.get("more_body", False)
        if has_more and VALVE not in details and protocol.channel and not protocol.finished:
            details[VALVE] = Valve(protocol)
        elif not has_more and VALVE in details:
            details.pop(VALVE).remove()
        await super().handle_reply(protocol, message)
        if VALVE in details:
            await details[VALVE].wait()

    def protocol_connected(self, protocol: Any) -> None:
        super().protocol_connected(protocol)
        if isinstance(protocol, WebRequest):
            intake.Intake(protocol)
            send_error_page = protocol.handle_exception

            def handle_exception(exception: BaseException) -> None:
                if not protocol._response_started:
                    send_error_page(exception)
                elif protocol.channel and not protocol.finished:
                    protocol.transport.abortConnection()

            protocol.handle_exception = handle_exception
