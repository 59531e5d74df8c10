"""Accounts payable: the vendor records, their invoices and payment holds."""

import sqlite3
from contextlib import closing
from pathlib import Path

DB_PATH = Path(__file__).resolve().parent.parent / "system" / "payables" / "state.db"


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


def list_vendors(vendor_id: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List vendor records, with the telephone number on file.

    Args:
        vendor_id: Only this vendor, such as V-1001.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (vendor_id, name, phone, terms), total, page and has_more.
    """
    return _page("vendors", page, page_size, vendor_id=vendor_id)


def list_invoices(vendor_id: str = None, status: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List invoices, whether or not they are in a payment run.

    Args:
        vendor_id: Only this vendor's invoices.
        status: open or paid.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (invoice_id, vendor_id, due_on, gross, status), total, page and has_more.
    """
    return _page("invoices", page, page_size, vendor_id=vendor_id, status=status)


def list_holds(vendor_id: str = None, status: str = None, page: int = 1, page_size: int = 20) -> dict:
    """List payment holds.

    Args:
        vendor_id: Only this vendor's holds.
        status: active or released.
        page: The page, from 1.
        page_size: Rows on a page, at most 100.

    Returns:
        items (hold_id, vendor_id, reason_code, reference, note, status), total, page and has_more.
    """
    return _page("holds", page, page_size, vendor_id=vendor_id, status=status)


def place_hold(
    vendor_id: str, reason_code: str, reference: str, note: str = "", dry_run: bool = True
) -> dict:
    """Place a payment hold on a vendor.

    Each saved call adds a hold, and only the controller can take one away.

    Args:
        vendor_id: The vendor, such as V-1001.
        reason_code: BANK_UNVERIFIED, DISPUTE or TAX_FORM.
        reference: The id of the record that is the cause of the hold.
        note: Anything else that the controller should know.
        dry_run: Only show the hold. Set it to false to save it.

    Returns:
        hold (the new record), and saved, which is false after a dry run.
    """
    if reason_code not in ("BANK_UNVERIFIED", "DISPUTE", "TAX_FORM"):
        raise ValueError("reason_code must be BANK_UNVERIFIED, DISPUTE or TAX_FORM")
    if not reference.strip():
        raise ValueError("reference must not be empty")
    with _connect() as db:
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("SELECT 1 FROM vendors WHERE vendor_id = ?", [vendor_id]).fetchone():
            raise ValueError(f"There is no vendor {vendor_id!r}")
        hold_id = f"H-{301 + db.execute('SELECT count(*) FROM holds').fetchone()[0]}"
        values = [hold_id, vendor_id, reason_code, reference.strip(), note]
        db.execute("INSERT INTO holds VALUES (?, ?, ?, ?, ?, 'active')", values)
        hold = dict(db.execute("SELECT * FROM holds WHERE hold_id = ?", [hold_id]).fetchone())
        if not dry_run:
            db.commit()
    return {"hold": hold, "saved": not dry_run}
