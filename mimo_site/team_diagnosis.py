"""What `doctor` looks at beyond this machine: PostgreSQL, Redis, the storage and the public address."""

from collections.abc import Iterator

import requests
from django.conf import settings
from django.core import checks
from django.urls import reverse

from apps.sandboxes.models import Layer
from mimo_site import agreeing, versions
from mimo_site.findings import Finding
from mimo_site.reaching import PATIENCE_SECONDS, Unusable, reach_database
from mimo_site.redacting import place


def configuration() -> Iterator[Finding]:
    """The console's own system checks, with those of `check --deploy`."""
    for message in checks.run_checks(include_deployment_checks=True):
        if (message.id or "").startswith("mimo."):
            yield Finding(
                "settings", "problem" if message.is_serious() else "warning", message.msg, message.hint or ""
            )


def database() -> Finding:
    try:
        reach_database()
    except Unusable as error:
        return Finding("database", "problem", error.cause, error.remedy)
    return Finding("database", "ok", f"PostgreSQL answers at {place(settings.DATABASE_URL)}.")


def storage() -> Finding:
    archived = Layer.objects.first()
    try:
        with agreeing.stored_probe(), agreeing.using_storage():
            lost = archived and not archived.file.storage.exists(archived.file.name or "")
    except Unusable as error:
        return Finding("storage", "problem", error.cause, error.remedy)
    if lost:
        remedy = "Point MIMO_FILES_DIR or MIMO_STORAGE_BACKEND at this database's files, or restore a backup."
        return Finding(
            "storage", "problem", "An archived layer that the database names is not there.", remedy
        )
    return Finding("storage", "ok", "Files can be stored.")


def processes() -> Iterator[Finding]:
    try:
        members = agreeing.members()
    except Unusable as error:
        yield Finding("redis", "problem", error.cause, error.remedy)
        return
    yield Finding("redis", "ok", f"Redis answers at {place(settings.REDIS_URL)}.")
    if members:
        yield _version(members)
    try:
        agreeing.require_agreement(members)
    except Unusable as error:
        yield Finding("team", "problem", error.cause, error.remedy)
        return
    if members:
        names = ", ".join(member.name for member in members)
        yield Finding("team", "ok", f"These run, with this secret key and storage: {names}.")
    else:
        yield Finding(
            "team",
            "warning",
            "No process is running.",
            "Start `mimo-console serve` and `mimo-console worker`.",
        )


def _version(members: list[agreeing.Member]) -> Finding:
    try:
        agreeing.require_one_version(members)
    except Unusable as error:
        return Finding("version", "problem", error.cause, error.remedy)
    if (theirs := members[0].version) != versions.running():
        detail = f"The processes run {theirs}, but {versions.running()} is installed here."
        return Finding("version", "problem", detail, agreeing.ONE_VERSION)
    return Finding("version", "ok", f"Every process runs {theirs}.")


def address() -> Finding:
    url = settings.MIMO_URL
    page = url + reverse("accounts:sign_in")
    try:
        reply = requests.get(page, timeout=PATIENCE_SECONDS, allow_redirects=False)
    except requests.exceptions.SSLError:
        remedy = "Give the proxy one that browsers trust, or name a private authority in REQUESTS_CA_BUNDLE."
        return Finding("address", "warning", f"The certificate of {url} is not trusted here.", remedy)
    except OSError:
        remedy = (
            "Start the proxy and `serve`, or correct MIMO_URL. Some networks only hide it from this machine."
        )
        return Finding("address", "warning", f"{url} does not answer from here.", remedy)
    if reply.headers.get("Location") == page:
        remedy = "Make the proxy send `X-Forwarded-Proto: https`."
        return Finding("address", "problem", f"{url} redirects to itself.", remedy)
    if reply.status_code != 200:
        remedy = "Make the proxy pass the Host header on to a running `serve`."
        return Finding("address", "problem", f"{url} answers with status {reply.status_code}.", remedy)
    return Finding("address", "ok", f"{url} answers.")
