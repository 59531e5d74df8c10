"""考勤系统：休假申请。"""

import sqlite3
from contextlib import closing
from pathlib import Path

DB_PATH = Path(__file__).resolve().parent.parent / "system" / "attendance" / "state.db"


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


def list_leave_requests(
    employee_id: str = None, leave_type: str = None, status: str = None, page: int = 1, page_size: int = 5
) -> dict:
    """查询休假申请，按申请先后排列。

    Args:
        employee_id: 工号，例如 E2047。
        leave_type: 假别：年休假、病假或调休。
        status: 状态：已休或已撤销。
        page: 页码，从 1 开始。
        page_size: 每页条数，最多 100。

    Returns:
        items（申请编号、工号、假别、开始日期、天数、状态）、total、page 和 has_more。
    """
    return _page(
        "leave_requests", page, page_size, employee_id=employee_id, leave_type=leave_type, status=status
    )
