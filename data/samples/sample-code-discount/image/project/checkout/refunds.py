from collections import Counter


class Refunds:
    """一个订单的退货记录。"""

    def __init__(self, order):
        self.order = order
        self.returned = Counter()

    def refund(self, index, quantity):
        """退掉第 index 行的若干件并返回这一次应退的金额。"""
        line = self.order.lines[index]
        self.returned[index] += quantity
        if self.returned[index] > line.quantity:
            raise ValueError(f"{line.name}：退货数量超过购买数量")
        return round(self.order.paid()[index] / line.quantity) * quantity
