#!/bin/sh
sed -i -e 's/^import csv$/&\nimport unicodedata/' \
    -e 's/^    id: str$/    id: int/' \
    -e 's/Ticket(row\["id"\]/Ticket(int(row["id"])/' \
    -e 's/text.lower().strip()/" ".join(unicodedata.normalize("NFKC", text).casefold().split())/' \
    splitter/tickets.py

sed -i -e '1i import hashlib\n\n' \
    -e 's/^def side(members):$/&\n    key = str(min(ticket.id for ticket in members))/' \
    -e 's/hash(members\[0\].id)/int(hashlib.sha256(key.encode()).hexdigest(), 16)/' \
    splitter/assign.py

cat > splitter/groups.py <<'EOF'
from collections import defaultdict


def links(ticket):
    return [link for link in (("customer", ticket.customer), ("text", ticket.text)) if link[1]]


def group(tickets):
    """Lists of tickets that must stay on one side of the split."""
    sharing = defaultdict(list)
    for ticket in tickets:
        for link in links(ticket):
            sharing[link].append(ticket)

    groups, seen = [], set()
    for first in tickets:
        members, waiting = [], [first]
        while waiting:
            ticket = waiting.pop()
            if ticket.id not in seen:
                seen.add(ticket.id)
                members.append(ticket)
                for link in links(ticket):
                    waiting += sharing.pop(link, [])
        if members:
            groups.append(members)
    return groups
EOF
python3 -m splitter data/tickets.csv > split.json
