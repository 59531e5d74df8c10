"""The standard, spoken without the official client, so that every status and event can be seen."""

import json

import requests


def events_of(lines):
    """Each (name, data). A heartbeat is ("", its text). Values lose leading spaces, as in the client."""
    name = ""
    for line in filter(None, lines):
        field, value = line.split(":", 1)
        if field == "event":
            name = value.strip()
        else:
            yield name if field else "", value.lstrip()


def result_of(events):
    """The joined result, or {"fault": text} for an `error` event."""
    events = list(events)
    if events[-1][0] == "error":
        return {"fault": events[-1][1]}
    assert events[-1][0] == "end"
    return json.loads("".join(data for name, data in events if name in ("chunk", "end")))


def text_of(result):
    (block,) = result["output"]["blocks"]
    return block["text"]


class Caller:
    """One client of a running server, with at most one session."""

    def __init__(self, url, token):
        self.url, self.headers = url, {"X-API-Key": token}

    def send(self, method, path, body=None):
        return requests.request(
            method, self.url + path, json=body, headers=self.headers, stream=True, timeout=120
        )

    def lines(self, response):
        return (line.decode() for line in response.iter_lines(chunk_size=None))

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, **body):
        return self.send("POST", path, body)

    def open(self, **body):
        (name, self.headers["X-Session-ID"]), end = events_of(
            self.lines(self.post("/create_session", **body))
        )
        assert (name, end) == ("task_id", ("end", ""))
        return self

    def start(self, env, task_id, /, **opening):
        self.env = env
        created = self.open(**opening).post("/create", env_name=env, task_spec={"id": task_id})
        assert created.status_code == 200, created.json()
        return self

    def stream(self, **body):
        response = self.post(f"/{self.env}/call", **body)
        while response.status_code == 503:
            response = self.post(f"/{self.env}/call", **body)
        assert response.status_code == 200, response.json()
        self.response = response
        return events_of(self.lines(response))

    def call(self, name, /, **arguments):
        return result_of(self.stream(name=name, input=arguments))

    def text(self, name, /, **arguments):
        """Of a call that does not end the episode."""
        result = self.call(name, **arguments)
        assert (result["output"]["reward"], result["output"]["finished"]) == (None, False)
        return text_of(result)
