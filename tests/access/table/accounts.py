from apps.accounts import invitations, links, resets
from tests.access.people import ANYBODY, LEADS, OWNER, SIGNED_IN
from tests.access.row import Row


def invite(world):
    return invitations.issue(world.lead, "annotator", 1)


def token(path):
    return path.split("/")[-2]


ROWS = [
    Row("accounts:sign_in", ANYBODY),
    Row("accounts:use_link", ANYBODY, token=lambda world: token(links.issue(world.voter))),
    Row("accounts:join", ANYBODY, token=lambda world: token(invite(world)[1])),
    Row("accounts:reset", ANYBODY, token=lambda world: token(resets.issue(world.lead, world.voter)[1])),
    Row("accounts:sign_out", SIGNED_IN),
    Row("accounts:account", SIGNED_IN),
    Row("accounts:languages", SIGNED_IN, send={"languages": "zh"}),
    Row("accounts:tokens", SIGNED_IN, send={"label": "a-model"}),
    Row("accounts:revoke_token", OWNER, token_id="{token.pk}"),
    Row("accounts:people", LEADS),
    Row("accounts:invite", LEADS, send={"role": "lead", "days": 1}),
    Row("accounts:revoke", LEADS, invitation_id=lambda world: invite(world)[0].pk),
    Row("accounts:person", LEADS, user_id="{owner.pk}"),
    Row("accounts:change", LEADS, user_id="{owner.pk}", send={"role": "lead", "languages": "en"}),
    Row("accounts:deactivate", LEADS),
    Row("accounts:reactivate", LEADS),
    Row("accounts:reset_password", LEADS),
]
