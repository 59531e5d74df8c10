#!/bin/bash
# A tiny repository in /testbed whose `add` subtracts, and the same file without git in /app.
set -eu
mkdir -p /testbed/tests /testbed/docs/old /app /logs/verifier /tests /opt/folder/inner
cd /testbed
printf 'def add(a, b):\n    return a - b\n' | tee calc.py >/app/calc.py
printf '%s\n' 'from calc import add' '' 'ONE = 1' 'TWO = 2' 'THREE = 3' '' '' 'def test_zero():' \
    '    assert add(0, 0) == 0' >tests/test_calc.py
printf 'first\r\nsecond\r\n' >windows.txt
printf '#!/bin/sh\necho run\n' >run.sh
chmod 755 run.sh
echo page >docs/old/page.txt
echo build/ >.gitignore
git init -q
git add -A
git -c user.name=toy -c user.email=toy@localhost commit -qm Start
echo untracked >generated.txt
echo 1 >/logs/verifier/reward.txt
echo stale >/tests/stale.py
echo deep >/opt/folder/inner/file
