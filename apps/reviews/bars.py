"""The items that a reviewer may not be given.

They are in standard SQL, because every vote asks for them three times and the ORM takes longer to build
them than the database to answer. Each list has one column, `item`, and its parameters are the reviewer's key.
"""

from django.db.models import BooleanField, Q
from django.db.models.expressions import RawSQL

from apps.accounts.models import User

_WITHDRAWN = """
    SELECT w.item_id FROM reviews_vote w
    WHERE w.reviewer_id = %s AND w.verdict = 'withdrawn' AND NOT EXISTS (
        SELECT 1 FROM reviews_vote later
        WHERE later.reviewer_id = w.reviewer_id AND later.item_id = w.item_id AND later.id > w.id)"""
# Without a score there was nothing to see. Whoever withdrew a vote has cast their blind one, and may go on.
_SIGHTED = f"""
    SELECT i.id AS item FROM reviews_item i
    JOIN grading_verdict v ON v.id = i.verdict_id
    JOIN reviews_sighting s ON s.submission_id = i.submission_id
    WHERE s.user_id = %s AND v.score IS NOT NULL AND i.id NOT IN ({_WITHDRAWN})"""

VOTED = f"SELECT item_id AS item FROM reviews_vote WHERE reviewer_id = %s AND item_id NOT IN ({_WITHDRAWN})"
# Those of them that want further votes, which are few however many the reviewer has cast.
VOTED_AND_WANTED = "SELECT item_id AS item FROM reviews_voter WHERE reviewer_id = %s AND wanted"
OWN = """
    SELECT i.id AS item FROM reviews_item i JOIN grading_submission s ON s.id = i.submission_id
    WHERE s.author_id = %s"""
SOLVING = """
    SELECT i.id AS item FROM reviews_item i JOIN grading_submission s ON s.id = i.submission_id
    WHERE s.task_id IN (SELECT task_id FROM episodes_episode WHERE solver_id = %s AND ended_at IS NULL)"""
SEEN = (f"{_SIGHTED} AND s.item_id = ''", f"{_SIGHTED} AND s.item_id = i.item_id")  # each can use an index


def listed(reviewer: User, *lists: str) -> Q:
    """An entry's item is in one of the lists. Each is read once, which suits counting a queue."""
    sql = " UNION ALL ".join(lists)
    return Q(item__in=RawSQL(sql, [reviewer.pk] * sql.count("%s")))


def looked_up(reviewer: User, *lists: str) -> Q:
    """The same, asked of each entry in turn, which suits finding the first few. Not for a subquery."""
    sql = " OR ".join(
        f"EXISTS (SELECT 1 FROM ({each}) barred WHERE barred.item = reviews_entry.item_id)" for each in lists
    )
    return Q(RawSQL(sql, [reviewer.pk] * sql.count("%s"), BooleanField()))
