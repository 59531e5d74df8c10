"""Saves and votes beside a team's fault, kept and checked as those beside a single machine's are."""

import copy

from tests.faults.promises import Promises
from tests.faults.site import ballot_at
from tests.support.solver import Solver

STORE = """
from tests.faults.site import MUSIC
from tests.support.answers import music_task
music_task(MUSIC)
"""


class TeamSite:
    """The started team, by way of its second web process."""

    def __init__(self, team):
        self.team, self.url = team, team.web[1].url
        team.python(STORE)
        roles = {"composer": "annotator", "reviewer": "reviewer"}
        self.people = {name: Solver(team.web[1], name, role) for name, role in roles.items()}
        self.ballot = ballot_at(self)

    def start(self, task, name):
        return copy.copy(self.people[name]).start(task)

    def query(self, sql, *values):
        return self.team.rows(sql.replace("?", "%s"), *values)


def promises_of(team):
    promises = Promises(TeamSite(team))
    promises.go_about_business()
    return promises
