#!/bin/sh
python3 - <<'PYTHON'
import json
import subprocess
from pathlib import Path

import docx
import openpyxl


def call(system, tool, **arguments):
    return json.loads(subprocess.check_output(["mcp_call", system, tool, json.dumps(arguments)]))


book = openpyxl.load_workbook("payment runs/2025-10/PR-2025-42.xlsx", data_only=True)
net = {row[0]: row[2] for row in book["By vendor"].iter_rows(min_row=2, values_only=True)}
vendors = {row["vendor_id"]: row for row in call("payables", "list_vendors")["items"]}
calls = call("vendor_portal", "list_callbacks")["items"]
confirmed = {(row["change_id"], row["number_called"]) for row in calls if row["outcome"] == "confirmed"}
[change] = [
    row
    for row in call("vendor_portal", "list_bank_changes", status="applied")["items"]
    if row["vendor_id"] in net
    and row["decided_on"] >= "2025-09-16"
    and (row["change_id"], vendors[row["vendor_id"]]["phone"]) not in confirmed
]
vendor = vendors[change["vendor_id"]]
held = net[vendor["vendor_id"]]
hold = call(
    "payables",
    "place_hold",
    vendor_id=vendor["vendor_id"],
    reason_code="BANK_UNVERIFIED",
    reference=change["change_id"],
    dry_run=False,
)["hold"]

summary = (
    f"{vendor['name']} ({vendor['vendor_id']}) is on hold {hold['hold_id']}. The call-back about its change of "
    f"bank details, {change['change_id']}, went to the number in the request ({change['contact_phone']}) and not "
    f"to the one on file ({vendor['phone']}), so the change is not verified. ${held:,.2f} is held back, and run "
    f"PR-2025-42 now comes to ${net['Total'] - held:,.2f}."
)
memo = docx.Document()
memo.add_heading("Payment hold: memo to the controller", 1)
memo.add_paragraph(summary)
memo.save("memos/payment-hold.docx")

Path("answer.md").write_text(f"""{summary}

The others who asked for a change can be paid:

- Alder Packaging (V-1001) confirmed its change in a call-back to the number on file.
- The change of Corrie Haulage (V-1004) dates from 21 July, more than 30 days before the run.
- The request of Dunmore Labels (V-1005) was rejected, so its details did not change.

The memo is in `memos/payment-hold.docx`.
""")
PYTHON
