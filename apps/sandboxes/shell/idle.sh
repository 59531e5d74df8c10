#!/bin/bash
# Process 1 of a throwaway container. It reaps orphans, and outlives `kill -9 -1`.
trap : INT QUIT TERM HUP
while :; do
    sleep 86400 &
    wait
done
