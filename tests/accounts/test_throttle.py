from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from apps.accounts import throttle
from apps.accounts.models import SignInAttempt, User
from tests.accounts.test_people import at_once

RIGHT = "a long phrase"


@pytest.fixture(autouse=True)
def person(db):
    return User.objects.create_user("person", password=RIGHT)


def sign_in(name="person", password="wrong", address="192.0.2.1", client=None, **headers):
    form = {"username": name, "password": password}
    return (client or Client()).post("/sign-in/", form, REMOTE_ADDR=address, **headers)


def pass_minutes(minutes):
    SignInAttempt.objects.update(created_at=F("created_at") - timedelta(minutes=minutes))


def test_five_wrong_passwords_bring_a_wait_that_trying_does_not_lengthen():
    assert [sign_in(name).status_code for name in ["person", "PERSON"] * 3] == [200] * 5 + [429]
    pass_minutes(11)
    for _ in range(6):
        assert "Try again in 4 minutes" in sign_in(password=RIGHT).text
    pass_minutes(4)
    assert sign_in("Person", RIGHT).status_code == 302 and not SignInAttempt.objects.exists()


def test_the_answers_do_not_say_which_accounts_exist():
    User.objects.create_user("former", password="wrong", is_active=False)
    said = [
        [list(sign_in(name).context["form"].non_field_errors()) for _ in range(6)]
        for name in ("person", "nobody", "former")
    ]
    assert said[0] == said[1] == said[2] and "nobody" not in str(list(SignInAttempt.objects.values()))


def test_guesses_from_many_addresses_stop_but_leave_the_persons_own_browser_alone(client):
    assert sign_in(password=RIGHT, client=client).status_code == 302
    client.post("/sign-out/")
    codes = [sign_in(address=f"192.0.2.{n}").status_code for n in range(21)]
    assert codes == [200] * 20 + [429]
    assert sign_in(password=RIGHT, client=client).status_code == 302
    assert [sign_in(client=client).status_code for _ in range(6)] == [200] * 5 + [429]


def test_a_browser_known_for_one_name_is_a_stranger_to_others(client):
    User.objects.create_user("other", password=RIGHT)
    sign_in("other", RIGHT, client=client)
    for _ in range(5):
        sign_in()
    assert sign_in(password=RIGHT, client=client).status_code == 429


def test_one_address_cannot_try_many_names(monkeypatch, settings):
    monkeypatch.setattr(throttle, "PER_ADDRESS", 3)
    forged = [
        sign_in(f"n{n}", address=f"2001:db8::{n}", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}") for n in range(4)
    ]
    assert [each.status_code for each in forged] == [200, 200, 200, 429]
    settings.MIMO_PROXY_COUNT = 1
    proxied = [sign_in(f"n{n}", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}, 192.0.2.{n // 4}") for n in range(5)]
    assert [each.status_code for each in proxied] == [200, 200, 200, 429, 200]


def test_parallel_guesses_are_counted(transactional_db):
    assert 0 < [each.status_code for each in at_once(*[sign_in] * 12)].count(200) <= throttle.PER_PLACE
