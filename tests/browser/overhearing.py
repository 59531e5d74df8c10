"""What reaches a browser."""


def overhear(page):
    """Every response and socket frame that the browser gets from now on, as (address, bytes)."""
    heard = []

    def relay(route):
        response = route.fetch(max_redirects=0)
        heard.append((route.request.url, str(response.headers).encode() + response.body()))
        route.fulfill(response=response)

    def listen(socket):
        def note(frame):
            heard.append((socket.url, frame.encode() if isinstance(frame, str) else frame))

        socket.on("framereceived", note)

    page.route(lambda url: "/static/" not in url, relay)
    page.on("websocket", listen)
    return heard


def overhear_page(page, heard):
    """Playwright does not relay the page that a redirect leads to."""
    heard.append((page.url, page.request.get(page.url).body()))


def holding(heard, text):
    """Frames are joined for each address, so text cannot slip through in two halves."""
    addresses = {address for address, _ in heard}
    joined = {each: b"".join(data for address, data in heard if address == each) for each in addresses}
    return [address for address, data in joined.items() if text.encode() in data]
