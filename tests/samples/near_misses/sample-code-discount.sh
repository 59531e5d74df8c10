#!/bin/sh
# Run after the reference solution: gives a tie to the earlier line, whatever its subtotal.
sed -i 's/, -weights\[i\], i)/, i)/' checkout/allocation.py
