from django.test import Client
from django.utils import timezone

from apps.accounts import links
from apps.accounts.models import SignInLink


def test_a_link_signs_in_once_and_is_stored_only_as_a_hash(client, annotator):
    link = links.issue(annotator)
    assert link.split("/")[2] not in str(SignInLink.objects.values().get())
    assert client.head(link).status_code == 405
    assert client.get(link, follow=True).context["user"] == annotator
    assert Client().get(link).status_code == 410


def test_an_old_link_and_a_deactivated_persons_link_do_not_work(client, annotator, teammate):
    old, deactivated = links.issue(annotator), links.issue(teammate)
    SignInLink.objects.filter(user=annotator).update(expires_at=timezone.now())
    teammate.is_active = False
    teammate.save()
    assert [client.get(link).status_code for link in (old, deactivated)] == [410, 410]


def test_a_person_can_set_a_password_and_sign_in_with_it(client, annotator):
    client.force_login(annotator)
    client.post("/account/", {"new_password1": "a long phrase", "new_password2": "a long phrase"})
    answer = Client().post("/sign-in/", {"username": "annotator", "password": "a long phrase"})
    assert answer.status_code == 302


def test_scripts_are_told_when_the_sign_in_has_ended(client, db):
    assert client.get("/tasks/", headers={"Accept": "application/json"}).json()["code"] == "signed_out"
    assert client.get("/tasks/", headers={"HX-Request": "true"})["HX-Redirect"].startswith("/sign-in/")


def test_the_server_prints_a_link_for_its_first_lead_and_refuses_a_taken_port(console):
    console.serve()
    assert f"{console.url}/sign-in/" in console.log and "as owner" in console.log
    second = console.run("serve", "--port", console.port, check=False)
    assert second.returncode == 1 and "Try another --port" in second.stderr
