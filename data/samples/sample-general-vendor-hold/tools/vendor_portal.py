"""The portal where vendors ask for changes of bank details, and the log of call-backs."""

import sqlite3
from contextlib import closing
from pathlib import Path

DB_PATH = Path(__file__).resolve().parent.parent / "system" / "vendor_portal" / "state.db"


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


def list_bank_changes(vendor_id: str = None, status: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List requests to change a vendor's bank details.

    Args:
        vendor_id: Only this vendor's requests.
        status: applied or rejected.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (change_id, vendor_id, decided_on, status, account_ending, contact_phone),
        total, page and has_more.
    """
    return _page("bank_changes", page, page_size, vendor_id=vendor_id, status=status)


def list_callbacks(change_id: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List the calls that were made to verify change requests.

    Args:
        change_id: Only the calls about this request, such as BC-2207.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (callback_id, change_id, called_on, number_called, outcome), total, page and has_more.
    """
    return _page("callbacks", page, page_size, change_id=change_id)
