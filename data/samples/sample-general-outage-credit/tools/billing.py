"""Invoices and service credits, in US dollars."""

import sqlite3
from contextlib import closing
from pathlib import Path

DB_PATH = Path(__file__).resolve().parent.parent / "system" / "billing" / "state.db"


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


def list_invoice_lines(
    customer_id: str = None, period: str = None, page: int = 1, page_size: int = 20
) -> dict:
    """List the lines of customers' invoices, in US dollars.

    Args:
        customer_id: Only this customer's lines, such as C-204.
        period: Only this month of service, as YYYY-MM.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (line_id, customer_id, period, description, amount), total, page and has_more.
    """
    return _page("invoice_lines", page, page_size, customer_id=customer_id, period=period)


def list_credits(customer_id: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List the service credits that have been granted.

    Args:
        customer_id: Only this customer's credits.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (credit_id, customer_id, period, amount), total, page and has_more.
    """
    return _page("credits", page, page_size, customer_id=customer_id)
