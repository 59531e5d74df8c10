import unittest

from checkout import Line, Order, Refunds


def discounts(prices, coupon):
    return Order([Line("商品", price) for price in prices], coupon).discounts()


class AllocationTest(unittest.TestCase):
    def test_equal_lines_are_topped_up_from_the_first(self):
        self.assertEqual(discounts([1000, 1000, 1000], 100), [34, 33, 33])
        self.assertEqual(discounts([1000, 1000, 1000], 200), [67, 67, 66])

    def test_the_largest_fraction_is_topped_up(self):
        self.assertEqual(discounts([500, 130, 370], 10), [5, 1, 4])

    def test_a_tie_goes_to_the_larger_subtotal(self):
        order = Order([Line("杯", 100), Line("茶", 50, 6)], coupon=2)
        self.assertEqual(order.discounts(), [0, 2])

    def test_a_line_that_is_not_discountable_is_not_topped_up(self):
        order = Order([Line("运费", 900, discountable=False), Line("茶", 100), Line("杯", 100)], coupon=1)
        self.assertEqual(order.discounts(), [0, 1, 0])

    def test_a_large_coupon_stops_at_zero(self):
        order = Order([Line("茶", 300), Line("运费", 600, discountable=False)], coupon=500)
        self.assertEqual(order.paid(), [0, 600])
        self.assertEqual(order.total(), 600)

    def test_an_order_of_gifts_gets_no_discount(self):
        self.assertEqual(discounts([0, 0], 100), [0, 0])

    def test_large_amounts_are_exact(self):
        self.assertEqual(discounts([10**18, 2 * 10**18], 3 * 10**17 + 1), [10**17, 2 * 10**17 + 1])


class RefundTest(unittest.TestCase):
    def setUp(self):
        self.refunds = Refunds(Order([Line("茶", 1000, 3), Line("运费", 600, discountable=False)], 100))

    def test_single_returns_add_up_to_what_was_paid(self):
        self.assertEqual([self.refunds.refund(0, 1) for _ in range(3)], [966, 967, 967])

    def test_the_running_total_does_not_depend_on_the_steps(self):
        self.assertEqual(self.refunds.refund(0, 2), 1933)
        self.assertEqual(self.refunds.refund(1, 1), 600)
        self.assertEqual(self.refunds.refund(0, 1), 967)

    def test_a_refused_return_leaves_no_record(self):
        for quantity in (4, 0, -1):
            with self.assertRaises(ValueError):
                self.refunds.refund(0, quantity)
        self.assertEqual(self.refunds.refund(0, 3), 2900)
        with self.assertRaises(ValueError):
            self.refunds.refund(0, 1)
