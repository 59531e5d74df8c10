"""The server's pool of SQLite connections."""

import sqlite3

import pytest
from django.db import connection, connections, transaction

from apps.accounts.models import User
from mimo_site.sqlite.base import pooling

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.sqlite]


def test_a_closed_connection_serves_the_next_user_until_the_pool_ends():
    with pooling():
        connection.ensure_connection()
        kept = connection.connection
        connection.close()
        other = connections.create_connection("default")
        other.ensure_connection()
        connection.ensure_connection()
        assert other.connection is kept is not connection.connection
        other.close()
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        kept.execute("SELECT 1")


def test_a_half_read_query_does_not_keep_the_next_user_in_the_past():
    User.objects.bulk_create(User(username=f"person{number}") for number in range(5))
    writer = connections.create_connection("default")
    with pooling(), writer.cursor() as writing:
        half_read = connection.cursor()
        half_read.execute("SELECT id FROM accounts_user").fetchone()
        connection.close()
        writing.execute("UPDATE accounts_user SET is_active = FALSE")
        assert not User.objects.filter(is_active=True).exists()
    writer.close()


def test_an_open_transaction_is_not_handed_on():
    with pooling():
        with transaction.atomic():
            User.objects.create(username="uncommitted")
            connection.close()
        assert not User.objects.exists()
