"""人事系统：员工档案与任职变动。"""

import sqlite3
from contextlib import closing
from pathlib import Path

DB_PATH = Path(__file__).resolve().parent.parent / "system" / "hr_records" / "state.db"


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


def list_employees(
    employee_id: str = None, department: str = None, page: int = 1, page_size: int = 20
) -> dict:
    """查询员工档案。

    Args:
        employee_id: 工号，例如 E2047。
        department: 部门全称。
        page: 页码，从 1 开始。
        page_size: 每页条数，最多 100。

    Returns:
        items（工号、部门、岗位、首次参加工作日期、入职日期、离职日期）、total、page 和 has_more。
    """
    return _page("employees", page, page_size, employee_id=employee_id, department=department)


def list_job_changes(employee_id: str = None, page: int = 1, page_size: int = 20) -> dict:
    """查询入职、调薪、离职等任职变动。

    Args:
        employee_id: 工号。
        page: 页码，从 1 开始。
        page_size: 每页条数，最多 100。

    Returns:
        items（编号、工号、生效日期、类型、说明）、total、page 和 has_more。
    """
    return _page("job_changes", page, page_size, employee_id=employee_id)
