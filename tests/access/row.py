from tests.access.people import NOBODY


class Row:
    """A route, and `who` is let in. Everybody else must be turned away, by GET and by POST.

    asked: who may get a confirmation, or be turned away until they give it.
    shows: secrets that somebody must be shown, which proves that the row reaches real material.
    discloses: secrets beyond `MAY_SEE` that a POST may bring, since it is itself the deliberate act.
    send: the query of the GET, and the form of the POST.
    Other keywords are the route's arguments; those not given come from `world.ARGUMENTS`. An argument or a
    value to send is a format of the world's names, as "{grade.pk}", or a function of the world.
    """

    def __init__(self, name, who, *, asked=NOBODY, shows=(), discloses=(), send=(), **arguments):
        self.name, self.who, self.asked = name, who, asked
        self.shows, self.discloses = set(shows), set(discloses)
        self.send, self.arguments = dict(send), arguments


class TokenRow(Row):
    """A route of the API. Each person sends their token, and the id of the owner's session; `send` is JSON.

    The outsider has a revoked token and a lead's cookies here, and a lead's token on every other row.
    """
