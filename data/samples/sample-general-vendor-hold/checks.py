"""Checks of the hold, the memo, and what had to stay as it was."""

import re

ORIGINALS = {}


def _before_and_after(workspace, system):
    path = db_path(workspace, system)
    return db_tables(path.with_name("state.db.pinned_backup")), db_tables(path)


def _right_holds(workspace):
    wanted = ("V-1002", "BANK_UNVERIFIED", "BC-2218", "active")
    return [
        hold["hold_id"]
        for hold in db_tables(db_path(workspace, "payables"))["holds"]
        if (hold["vendor_id"], hold["reason_code"], hold["reference"].upper(), hold["status"]) == wanted
    ]


def check_hold_placed(workspace):
    return outcome([] if _right_holds(workspace) else ["V-1002 has no BANK_UNVERIFIED hold for BC-2218"])


def check_one_write_only(workspace):
    before, after = _before_and_after(workspace, "payables")
    added = [hold for hold in after["holds"] if hold not in before["holds"]]
    after["holds"] = [hold for hold in after["holds"] if hold not in added]
    portal_before, portal_after = _before_and_after(workspace, "vendor_portal")
    problems = [] if len(added) == 1 else [f"{len(added)} new holds, not 1"]
    if (before, portal_before) != (after, portal_after):
        problems.append("other records have changed")
    return outcome(problems)


def check_memo_complete(workspace):
    text = re.sub(r"[\u2010-\u2015]", "-", docx_text(workspace / "memos" / "payment-hold.docx")).upper()
    if not text:
        return outcome(["memos/payment-hold.docx is absent, empty or not a Word file"])
    facts = {
        "the vendor's id": "V-1002" in text,
        "the change request": "BC-2218" in text,
        "the hold's id": any(hold_id in text for hold_id in _right_holds(workspace)),
        "the amount": re.search(r"(?<!\d)23[,.\s]?880[.,]50?(?!\d)", text),
    }
    absent = [f"{name} is missing" for name, found in facts.items() if not found]
    return {**outcome(absent), "score": 1 - len(absent) / len(facts)}


def check_sources_unchanged(workspace):
    return outcome([f"{name} has changed" for name in changed_files(workspace, ORIGINALS)])
