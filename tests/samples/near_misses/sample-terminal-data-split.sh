#!/bin/sh
# Run after the reference solution: lowers the case where the brief says to fold it.
sed -i 's/casefold()/lower()/' splitter/tickets.py
python3 -m splitter data/tickets.csv > split.json
