from .orders import Line, Order
from .receipts import receipt
from .refunds import Refunds

__all__ = ["Line", "Order", "Refunds", "receipt"]
