from dataclasses import dataclass

from .allocation import allocate


@dataclass(frozen=True)
class Line:
    name: str
    price: int
    quantity: int = 1
    discountable: bool = True

    @property
    def subtotal(self):
        return self.price * self.quantity


@dataclass(frozen=True)
class Order:
    lines: list[Line]
    coupon: int = 0

    def discounts(self):
        """各行分摊到的优惠。"""
        weights = [line.subtotal if line.discountable else 0 for line in self.lines]
        return allocate(self.coupon, weights)

    def paid(self):
        """各行的实付金额。"""
        return [line.subtotal - share for line, share in zip(self.lines, self.discounts(), strict=True)]

    def total(self):
        """整单的实付金额。"""
        return sum(line.subtotal for line in self.lines) - self.coupon
