from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

# The terminal and the editor write style elements, and the replay player is WebAssembly.
POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


class ContentPolicyMiddleware(MiddlewareMixin):
    """Pages show untrusted text, so they may run and load only the console's own files."""

    # As the innermost, this makes Django run the others on one thread, and not cross to it for each hook.
    async_capable = False

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
