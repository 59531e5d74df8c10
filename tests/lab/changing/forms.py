"""Filling a page's form in and sending it as a browser does."""

import re
from html.parser import HTMLParser

from django.urls import reverse

from apps.tasks.models import Amendment


class Form(HTMLParser):
    """The last form of a page."""

    def __init__(self, response):
        super().__init__()
        self.path, self.text_of, self.select = response.wsgi_request.get_full_path(), None, None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.action, self.values = given.get("action", self.path), {}
        elif tag == "textarea":
            self.text_of = given["name"]
            self.values[self.text_of] = ""
        elif tag == "select":
            self.select = given["name"]
        elif tag == "option" and "selected" in given:
            self.values[self.select] = given["value"]
        elif tag == "input" and "checked" in given:
            self.values[given["name"]] = given.get("value", "on")
        elif tag == "input" and given["type"] not in ("file", "checkbox") and "disabled" not in given:
            self.values[given["name"]] = given.get("value", "")

    def handle_data(self, data):
        if self.text_of:
            self.values[self.text_of] = re.sub(r"\r\n?", "\n", data).removeprefix("\n")

    def handle_endtag(self, tag):
        self.text_of = None

    def send(self, client, edits=()):
        values = self.values | dict(edits)
        sent = {name: v.replace("\n", "\r\n") if isinstance(v, str) else v for name, v in values.items()}
        return client.post(self.action, sent)


def editor(client, task, query=""):
    client.post(reverse("lab:open"), {"task": task.pk})
    return Form(client.get(reverse("lab:edit", args=[task.pk]) + query))


def saved(client, task, edits, query=""):
    response = editor(client, task, query).send(client, edits)
    assert response.status_code == 302, re.findall(r"errorlist.*?</ul>", response.content.decode())
    return Amendment.objects.last()


def promote(client, amendment):
    response = Form(client.get(reverse("lab:promote_amendment", args=[amendment.pk]))).send(client)
    assert response.status_code == 302


def restore(client, task):
    assert Form(client.get(reverse("lab:restore", args=[task.pk]))).send(client).status_code == 302
