def group(tickets):
    """Lists of tickets that must stay on one side of the split."""
    groups = []
    for ticket in tickets:
        for members in groups:
            if any(other.customer == ticket.customer or other.text == ticket.text for other in members):
                members.append(ticket)
                break
        else:
            groups.append([ticket])
    return groups
