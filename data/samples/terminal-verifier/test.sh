#!/bin/sh
# The dataset's contract: the result is in reward.txt, and a rejection by the guard exits 0.
mkdir -p /logs/verifier
export PYTHONNOUSERSITE=1 PYTHONDONTWRITEBYTECODE=1

python3 /tests/anti_hack_guard.py || exit 0

python3 /tests/run_with_ctrf.py /logs/verifier/ctrf.json -p no:cacheprovider /tests/test_outputs.py
status=$?
if [ "$status" -eq 0 ]; then
    echo 1 > /logs/verifier/reward.txt
else
    echo 0 > /logs/verifier/reward.txt
fi
exit "$status"
