#!/bin/sh
cat > checkout/allocation.py <<'EOF'
def allocate(amount, weights):
    """用最大余额法把金额按权重分成若干份。"""
    total = sum(weights)
    if total == 0:
        return [0] * len(weights)
    shares = [amount * weight // total for weight in weights]
    ranked = sorted(range(len(weights)), key=lambda i: (-(amount * weights[i] % total), -weights[i], i))
    for i in ranked[: amount - sum(shares)]:
        shares[i] += 1
    return shares
EOF

sed -i -e 's/allocate(self.coupon, weights)/allocate(min(self.coupon, sum(weights)), weights)/' \
    -e 's/return sum(line.subtotal for line in self.lines) - self.coupon/return sum(self.paid())/' \
    checkout/orders.py

sed -i '/self.returned\[index\] += quantity/,$d' checkout/refunds.py
cat >> checkout/refunds.py <<'EOF'
        before = self.returned[index]
        if not 0 < quantity <= line.quantity - before:
            raise ValueError(f"{line.name}：退货数量必须是正数，且不能超过还没退的数量")
        self.returned[index] += quantity
        paid = self.order.paid()[index]
        return paid * (before + quantity) // line.quantity - paid * before // line.quantity
EOF
