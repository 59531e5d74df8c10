def yuan(amount):
    return f"¥{amount // 100}.{amount % 100:02}"


def receipt(order):
    """小票上的文字。"""
    rows = [
        f"{line.name} ×{line.quantity} {yuan(paid)}"
        for line, paid in zip(order.lines, order.paid(), strict=True)
    ]
    return "\n".join([*rows, f"合计 {yuan(order.total())}"])
