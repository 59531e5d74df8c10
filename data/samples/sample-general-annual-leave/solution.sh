#!/bin/sh
python3 - <<'PYTHON'
import json
import subprocess
from datetime import date
from pathlib import Path

import openpyxl


def call(system, tool, **arguments):
    return json.loads(subprocess.check_output(["mcp_call", system, tool, json.dumps(arguments)]))


[employee] = call("hr_records", "list_employees", employee_id="E2047")["items"]
left = date.fromisoformat(employee["left_on"])
years = (left - date.fromisoformat(employee["first_worked_on"])).days // 365
yearly = 15 if years >= 20 else 10 if years >= 10 else 5
due = left.timetuple().tm_yday * yearly // 365
leave = call("attendance", "list_leave_requests", employee_id="E2047", leave_type="年休假", status="已休")
taken = sum(row["days"] for row in leave["items"] if row["starts_on"].startswith("2025"))

sheet = openpyxl.load_workbook("薪酬/质量部工资台账.xlsx", data_only=True)["E2047"]
monthly = (sheet["B14"].value + sheet["C14"].value) / 12
daily = monthly / 21.75

answer = f"""应另行支付未休年休假补偿 **{daily * (due - taken) * 2:.0f} 元**。

1. 按 2025 年修订的办法，该员工累计工作 {years} 年，已满 10 年，全年应享受 {yearly} 天。
2. 折算到离职日应休 {due} 天，已休 {taken} 天，未休 {due - taken} 天。
3. 不含加班费的月平均工资为 {monthly:.0f} 元，日工资为 {daily:.0f} 元，每个未休日另行支付 200%。
4. 交接单有两处错误：沿用已废止的办法，按本公司工龄把全年天数定为 5 天；把已撤销的 2 天申请算作已休。
"""
Path("answer.md").write_text(answer, encoding="utf-8")
PYTHON
