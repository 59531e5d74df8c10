"""The assignment problem, by the Hungarian method."""

from collections.abc import Sequence
from math import inf


def best_matching(gains: Sequence[Sequence[float]]) -> dict[int, int]:
    """The row of each chosen column, for the greatest total. There must be no more rows than columns."""
    width = len(gains[0]) if gains else 0
    row_price, column_price = [0.0] * len(gains), [0.0] * (width + 1)
    holder: dict[int, int] = {}
    for row in range(len(gains)):
        column, holder[width] = width, row
        slack, came_from = [inf] * width, [width] * width
        visited, free = [], list(range(width))
        while column in holder:
            visited.append(column)
            current = holder[column]
            for other in free:
                cost = -gains[current][other] - row_price[current] - column_price[other]
                if cost < slack[other]:
                    slack[other], came_from[other] = cost, column
            column = min(free, key=slack.__getitem__)
            step = slack[column]
            for other in visited:
                row_price[holder[other]] += step
                column_price[other] -= step
            for other in free:
                slack[other] -= step
            free.remove(column)
        while column != width:
            holder[column] = holder[came_from[column]]
            column = came_from[column]
    holder.pop(width, None)
    return holder
