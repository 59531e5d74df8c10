#!/bin/sh
# Run after the reference solution: lets any pre-release in once the range names one.
sed -i 's/limit.pre and limit.release == version.release/limit.pre/' pinwheel/ranges.py
