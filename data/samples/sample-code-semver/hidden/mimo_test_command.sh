#!/usr/bin/env bash
set -euo pipefail
cd /testbed
case "$1" in
    base) python -m pytest -q tests/test_versions.py tests/test_resolver.py ;;
    new) python -m pytest -q tests/test_prereleases.py ;;
    *) exit 2 ;;
esac
