import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from apps.accounts import team
from apps.accounts.models import ApiToken, User


def printed(*arguments):
    call_command("token", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue().removesuffix("\n")


@pytest.mark.sqlite
def test_a_token_is_shown_once_stored_as_a_hash_and_revoked_on_its_page(client, connect, annotator):
    client.force_login(annotator)
    made = client.post("/account/tokens/", {"label": " <b>model</b>\t一 "}).text
    api = connect(annotator, secret := re.search(r'value="(mimo_[\w-]+)"', made)[1])
    assert "Never" in made
    assert api.get("/version").status_code == 200

    page = client.get("/account/tokens/").text
    assert "&lt;b&gt;model&lt;/b&gt; 一" in page and f"…{secret[-4:]}" in page and "Never" not in page
    assert secret[5:-4] not in page + "".join(connection.connection.iterdump())

    client.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    refused = api.get("/version")
    assert refused.status_code == 401 and "/account/tokens/" in refused.json()["detail"]
    assert "Revoked" in client.get("/account/tokens/").text


@pytest.mark.parametrize("secret", [" ", "mimo_unknown", "é"])
def test_nothing_but_a_token_lets_a_client_in(secret, connect, api, annotator):
    assert connect(annotator, secret).post("/create_session").status_code == 401


def test_the_stored_hash_is_no_token(connect, api, annotator):
    assert connect(annotator, ApiToken.objects.get().digest).get("/version").status_code == 401


def test_the_command_creates_an_annotator_once_and_a_new_token_each_time(connect):
    first, second = printed("ada"), printed("ada", "--model", "big-model")
    ada = User.objects.get()
    assert (ada.username, ada.role) == ("ada", "annotator")
    assert [token.label for token in ada.api_tokens.order_by("pk")] == ["unnamed model", "big-model"]
    assert first != second
    assert [connect(ada, each).get("/version").status_code for each in (first, second)] == [200, 200]


@pytest.mark.parametrize("label", ["", "x" * 151, "a\u202eb"])
def test_a_name_that_cannot_be_shown_is_refused_everywhere(label, client, api, annotator):
    client.force_login(annotator)
    assert "errorlist" in client.post("/account/tokens/", {"label": label}).text
    with pytest.raises(CommandError, match="1 to 150 characters"):
        printed("ada", "--model", label)
    assert api.post("/create_session", env={"MODEL_NAME": label or " "}).status_code == 400
    assert (User.objects.count(), ApiToken.objects.count()) == (1, 1)


def test_deactivating_a_person_revokes_their_tokens_for_good(api, annotator, lead):
    team.change(lead, annotator, is_active=False)
    with pytest.raises(CommandError, match="deactivated"):
        printed("annotator")
    team.change(lead, annotator, is_active=True)
    assert api.get("/version").status_code == 401
