#!/bin/bash
# The toy, with one of each kind of leak that the dataset's images are known to have.
set -eu
commit() { git -c user.name=toy -c user.email=toy@localhost commit -qam "$1"; }

cd /testbed
mkdir sums
echo 'VERSION = 1' >sums/__init__.py
echo 'def total(numbers): return sum(numbers)' >sums/totals.py
git add sums
commit Sums

git clone -q /testbed /opt/mirror
(cd /opt/mirror && sed -i 's/a - b/a + b/' calc.py && commit Fix && rm -r sums)

cp -r sums /usr/lib/python3/dist-packages/
echo 'def running_total(numbers): return numbers' >>/usr/lib/python3/dist-packages/sums/totals.py

echo 'FAILED tests/test_sums.py::test_running_total_of_nothing' >/tmp/build.log
echo '{"net": 4172.25, "rows": 19}' >/app/.cached.json
cat >/opt/notes.txt <<'TEXT'
A draft of the checks:
    def test_running_total_of_nothing():
        assert list(running_total([])) == []
        assert list(running_total([1, 2])) == [1, 3]
TEXT
