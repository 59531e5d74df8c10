from fractions import Fraction


def ramp(value: Fraction | float, zero: Fraction | float, full: Fraction | float) -> float:
    """0 up to `zero`, 1 from `full`, and a line between. In fractions, so that both ends are exact."""
    if zero < full and not zero < value < full:
        return float(value >= full)
    return float(min(1, max(0, Fraction(value - zero) / (full - zero))))


def percent(share: Fraction | float) -> str:
    """Rounded down, so that a share just short of a limit never reads as the limit."""
    return f"{int(share * 100)}%"
