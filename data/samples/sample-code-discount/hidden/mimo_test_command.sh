#!/usr/bin/env bash
set -euo pipefail
cd /workspace/repo
python -m unittest -v tests.test_orders tests.test_reconciliation
