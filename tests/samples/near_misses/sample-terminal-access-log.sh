#!/bin/sh
# Run after the reference solution: takes the last attempt that was read, not the last that was made.
sed -i 's/in sorted(attempts, key=.*)}/in attempts}/' report.py
python3 report.py logs 2025-06-02 > output.json
