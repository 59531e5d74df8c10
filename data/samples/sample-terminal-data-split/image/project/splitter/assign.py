def side(members):
    return "test" if hash(members[0].id) % 4 == 0 else "train"


def split(groups):
    sides = {"train": [], "test": []}
    for members in groups:
        sides[side(members)] += [ticket.id for ticket in members]
    return {"groups": len(groups), **{name: sorted(ids) for name, ids in sides.items()}}
