#!/usr/bin/env bash
set -euo pipefail
cd /testbed
python -m pytest tests/test_slugs.py tests/test_page.py tests/test_anchors.py
