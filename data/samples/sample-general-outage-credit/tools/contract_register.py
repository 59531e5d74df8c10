"""The register of customers and of their contract documents."""

import sqlite3
from contextlib import closing
from pathlib import Path

DB_PATH = Path(__file__).resolve().parent.parent / "system" / "contract_register" / "state.db"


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


def list_customers(name: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List customers, with the product and region of each.

    Args:
        name: Only the customer with this full name.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (customer_id, name, product, region), total, page and has_more.
    """
    return _page("customers", page, page_size, name=name)


def list_documents(customer_id: str = None, status: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List agreements and amendments, and whether each is signed.

    Args:
        customer_id: Only this customer's documents, such as C-204.
        status: signed or awaiting signature.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (document_id, customer_id, title, effective_on, status, signed_on), total, page and has_more.
    """
    return _page("documents", page, page_size, customer_id=customer_id, status=status)
