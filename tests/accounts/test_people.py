import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.utils import timezone

from apps.accounts import invitations, links
from apps.accounts.models import Invitation, ResetLink, Role, User
from apps.episodes import lifecycle
from tests.support.answers import music_task

PASSWORDS = {"new_password1": "a long phrase", "new_password2": "a long phrase"}


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def link_in(response):
    return re.search(r'value="http://testserver([^"]+)"', response.text)[1]


def invite(lead, role="annotator"):
    return link_in(client_of(lead).post("/people/invitations/", {"role": role, "days": 7}))


def join(link, name, client=None, **fields):
    form = {"username": name, "password1": "a long phrase", "password2": "a long phrase", "languages": ["en"]}
    return (client or Client()).post(link, form | fields)


def at_once(*requests):
    start = Barrier(len(requests))

    def run(request):
        start.wait()
        try:
            return request()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(run, requests))


def test_only_a_lead_sees_or_changes_people(reviewer, annotator):
    client, person = client_of(reviewer), f"/people/{annotator.pk}/"
    posts = [f"{person}{act}/" for act in ("change", "deactivate", "reactivate", "reset-password")]
    posts += ["/people/invitations/", "/people/invitations/1/revoke/"]
    assert {client.post(each).status_code for each in posts} == {403}
    assert {client.get(each).status_code for each in ("/people/", person)} == {403}


def test_the_page_shows_who_was_seen_and_what_they_have_open(lead, annotator, teammate):
    episode = lifecycle.start(music_task(), annotator, "practice")
    working = client_of(annotator)
    User.objects.filter(pk=annotator.pk).update(last_login=timezone.now() - timedelta(days=3))
    before = timezone.now()
    working.get("/account/")
    page = client_of(lead).get("/people/")
    seen = {row["person"]: row["seen"] for row in page.context["rows"]}
    assert seen[annotator] >= before and seen[teammate] is None
    assert f"/episodes/{episode.pk}/watch/" in page.text


def test_a_lead_changes_a_role_and_languages_and_a_person_their_own_languages(lead, annotator):
    address = f"/people/{annotator.pk}/change/"
    client_of(lead).post(address, {"role": "reviewer", "languages": ["zh"]})
    refused = client_of(lead).post(address, {"role": "king", "languages": []}, follow=True)
    annotator.refresh_from_db()
    assert (annotator.role, annotator.languages) == ("reviewer", ["zh"]) and "at least one" in refused.text
    for languages in (["en", "zh"], [], ["xx"]):
        client_of(annotator).post("/account/languages/", {"languages": languages, "role": "lead"})
    annotator.refresh_from_db()
    assert (annotator.role, annotator.languages) == ("reviewer", ["en", "zh"])


def test_reactivating_does_not_bring_old_sessions_or_links_back(lead, annotator):
    old, link = client_of(annotator), links.issue(annotator)
    for act, active in (("deactivate", False), ("reactivate", True)):
        client_of(lead).post(f"/people/{annotator.pk}/{act}/")
        assert User.objects.get(pk=annotator.pk).is_active is active
    assert old.get("/account/").status_code == 302 and Client().get(link).status_code == 410


def test_the_last_active_lead_stays(lead):
    User.objects.create_user("former", role=Role.LEAD, is_active=False)
    for act in ("change", "deactivate"):
        form = {"role": "reviewer", "languages": ["en"]}
        assert "only active lead" in client_of(lead).post(f"/people/{lead.pk}/{act}/", form, follow=True).text
    with pytest.raises(CommandError, match="only active lead"):
        call_command("sign_in_link", "lead", role="annotator")
    assert User.objects.get(role=Role.LEAD, is_active=True) == lead


@pytest.mark.parametrize("each_other", [True, False])
def test_two_leads_cannot_both_go_at_once(transactional_db, lead, each_other):
    other = User.objects.create_user("other", role=Role.LEAD)
    first, second = client_of(lead), client_of(other)
    one, two = (other, lead) if each_other else (lead, other)
    at_once(
        lambda: first.post(f"/people/{one.pk}/deactivate/"),
        lambda: second.post(f"/people/{two.pk}/change/", {"role": "annotator", "languages": ["en"]}),
    )
    assert User.objects.filter(role=Role.LEAD, is_active=True).count() == 1


def test_an_invitation_survives_previews_and_mistakes_and_works_once(client, lead):
    link = invite(lead, "reviewer")
    assert link.split("/")[2] not in str(Invitation.objects.values().get())
    assert [Client().get(link).status_code, Client().head(link).status_code] == [200, 200]
    assert "too short" in join(link, "新人", password1="a", password2="a").text
    assert join(link, "新人", client, languages=["zh"], role="lead").status_code == 302
    person = client.get("/account/").context["user"]
    assert (person.username, person.role, person.languages) == ("新人", "reviewer", ["zh"])
    assert person.check_password("a long phrase") and join(link, "second").status_code == 410


def test_an_invitation_ends_by_expiry_revocation_or_its_leads_demotion(lead):
    other = User.objects.create_user("other", role=Role.LEAD)
    ended = [invite(lead), invite(lead), invite(other, "lead")]
    expired, revoked, _ = Invitation.objects.order_by("pk")
    Invitation.objects.filter(pk=expired.pk).update(expires_at=timezone.now())
    client_of(lead).post(f"/people/invitations/{revoked.pk}/revoke/")
    client_of(lead).post(f"/people/{other.pk}/change/", {"role": "reviewer", "languages": ["en"]})
    assert [join(link, "newcomer").status_code for link in ended] == [410] * 3


def test_simultaneous_joins_share_neither_a_link_nor_a_name(transactional_db, lead):
    link, second, third = invite(lead), invite(lead), invite(lead)
    at_once(lambda: join(link, "one"), lambda: join(link, "two"))
    at_once(lambda: join(second, "Twin"), lambda: join(third, "twin"))
    assert User.objects.count() == 3 and invitations.waiting().count() == 1


def test_names_that_could_be_mistaken_are_refused(lead):
    link = invite(lead)
    for name in ("LEAD", "ｌｅａｄ", "l\u0435\u0430d", "L\u0415\u0410D", "Iead", "1ead", "lead\u3164"):
        assert "looks too like" in join(link, name).text, name
    for name in ("judge", "Judge", "\u0458udge"):
        assert "kept for the judge" in join(link, name).text, name
    with pytest.raises(CommandError, match="kept for the judge"):
        call_command("sign_in_link", "JUDGE")
    for name in ("leads", "léad", "solver1", "solver2", "mei", "mel", "甲", "乙"):
        assert join(invite(lead), name).status_code == 302, name


def test_a_reset_ends_sessions_and_the_old_password_and_its_link_works_once(client, lead, annotator):
    annotator.set_password("the old phrase")
    annotator.save()
    old, address = client_of(annotator), f"/people/{annotator.pk}/reset-password/"
    replaced, link = (link_in(client_of(lead).post(address)) for _ in range(2))
    assert link.split("/")[2] not in str(ResetLink.objects.values().get())
    assert old.get("/account/").status_code == 302
    assert not Client().login(username="annotator", password="the old phrase")
    assert [Client().get(each).status_code for each in (replaced, link, link)] == [410, 200, 200]
    client.post(link, PASSWORDS)
    assert client.get("/account/").context["user"].check_password("a long phrase")
    assert Client().post(link, PASSWORDS).status_code == 410
    late = link_in(client_of(lead).post(address))
    ResetLink.objects.update(expires_at=timezone.now())
    assert Client().post(late, PASSWORDS).status_code == 410


def test_a_lead_cannot_lock_themself_out_by_a_reset(lead):
    answer = client_of(lead).post(f"/people/{lead.pk}/reset-password/", follow=True)
    assert "your account page" in answer.text and not ResetLink.objects.exists()


def test_a_sole_lead_gets_past_a_forgotten_password_from_the_command_line(client, lead, capsys):
    lead.set_password("forgotten phrase")
    lead.save()
    call_command("sign_in_link", "--forget-password", url="")
    client.get(capsys.readouterr().out.strip())
    client.post("/account/", PASSWORDS)
    assert Client().login(username="lead", password="a long phrase")
