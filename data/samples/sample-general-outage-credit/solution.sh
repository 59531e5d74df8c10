#!/bin/sh
python3 - <<'PYTHON'
import json
import subprocess
from datetime import datetime, timedelta
from pathlib import Path


def call(system, tool, **arguments):
    return json.loads(subprocess.check_output(["mcp_call", system, tool, json.dumps(arguments)]))


[customer] = call("contract_register", "list_customers", name="Tidewell Logistics")["items"]
signed = call("contract_register", "list_documents", customer_id=customer["customer_id"], status="signed")
assert [row["title"] for row in signed["items"]] == ["Service agreement", "Amendment 1"]

first, last = datetime(2025, 9, 1), datetime(2025, 10, 1)
where = {"product": customer["product"], "region": customer["region"]}
counted = {}
for row in call("incident_desk", "list_incidents", page_size=100, **where)["items"]:
    start, end = datetime.fromisoformat(row["started_at"]), datetime.fromisoformat(row["ended_at"])
    notice = start - datetime.fromisoformat(row["announced_at"] or row["started_at"])
    minutes = (min(end, last) - max(start, first)) // timedelta(minutes=1)
    if minutes > 0 and row["kind"] != "degraded" and notice < timedelta(hours=72):
        counted[f"{row['incident_id']} ({row['kind']}, {start.day} September)"] = minutes
availability = 100 * (1 - timedelta(minutes=sum(counted.values())) / (last - first))
rate = next(rate for below, rate in [(99.0, 25), (99.8, 15), (99.95, 5)] if availability < below)

lines = call("billing", "list_invoice_lines", customer_id=customer["customer_id"], period="2025-09")["items"]
fee = sum(line["amount"] for line in lines if line["description"].startswith("Platform fee"))
incidents = "\n".join(f"- {name}: {minutes} minutes" for name, minutes in counted.items())

Path("answer.md").write_text(f"""Tidewell Logistics is owed **${fee * rate / 100:,.0f}**: {rate}% of ${fee:,.0f}, \
which is September's platform fee after its discount.

The agreement as changed by Amendment 1 governs. The register shows that Amendment 2 is not signed.

Availability was {availability:.2f}%. These count, the maintenance because it had less than 72 hours' notice, and the
last outage only until midnight:

{incidents}

The account team took its 20 minutes from the status page, which is not the record and understates the downtime. It
also used a target of 99.9%, which Amendment 1 raised to 99.95%.
""")
PYTHON
