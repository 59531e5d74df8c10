import unittest

from checkout import Line, Order, Refunds, receipt


class OrderTest(unittest.TestCase):
    def test_the_coupon_is_shared_in_proportion(self):
        order = Order([Line("茶", 1000, 3), Line("杯", 1000)], coupon=400)
        self.assertEqual(order.discounts(), [300, 100])

    def test_delivery_gets_no_discount(self):
        order = Order([Line("茶", 1000), Line("运费", 600, discountable=False)], coupon=200)
        self.assertEqual(order.paid(), [800, 600])

    def test_a_refund_is_of_what_was_paid(self):
        self.assertEqual(Refunds(Order([Line("茶", 1000, 2)], coupon=200)).refund(0, 1), 900)

    def test_the_receipt_ends_with_the_total(self):
        order = Order([Line("茶", 1005, 2)], coupon=200)
        self.assertEqual(receipt(order), "茶 ×2 ¥18.10\n合计 ¥18.10")
