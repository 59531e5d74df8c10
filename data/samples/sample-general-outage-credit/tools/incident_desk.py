"""The record of outages, slowdowns and maintenance. All times are in UTC."""

import sqlite3
from contextlib import closing
from pathlib import Path

DB_PATH = Path(__file__).resolve().parent.parent / "system" / "incident_desk" / "state.db"


def _connect():
    connection = sqlite3.connect(DB_PATH)
    connection.row_factory = sqlite3.Row
    return closing(connection)


def _page(table, page, page_size, **filters):
    if page < 1 or not 1 <= page_size <= 100:
        raise ValueError("page must be at least 1, and page_size from 1 to 100")
    given = {column: value for column, value in filters.items() if value is not None}
    where = " AND ".join(f"{column} = :{column} COLLATE NOCASE" for column in given) or "1"
    with _connect() as db:
        rows = db.execute(f"SELECT * FROM {table} WHERE {where} ORDER BY 1", given).fetchall()
    end = page * page_size
    items = [dict(row) for row in rows[end - page_size : end]]
    return {"items": items, "total": len(rows), "page": page, "has_more": end < len(rows)}


def list_incidents(
    product: str = None, region: str = None, kind: str = None, page: int = 1, page_size: int = 5
) -> dict:
    """List incidents and maintenance, oldest first. Times are in UTC.

    Args:
        product: Only this product, such as Routing API.
        region: Only this region, such as us-east.
        kind: outage or maintenance (the product is unavailable), or degraded (it is slow).
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (incident_id, product, region, kind, started_at, ended_at, announced_at),
        total, page and has_more.
    """
    return _page("incidents", page, page_size, product=product, region=region, kind=kind)


def list_updates(incident_id: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List what the engineers on call wrote about incidents.

    Args:
        incident_id: Only the updates on this incident, such as INC-4088.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (update_id, incident_id, written_at, text), total, page and has_more.
    """
    return _page("updates", page, page_size, incident_id=incident_id)
