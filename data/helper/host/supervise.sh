#!/bin/bash
# Process 1 of the systems' container. It outlives the host, since the solver's loopback ends with it.
mkdir -p /run/mimo-console /work/workspace
rm -f /run/mimo-console/loading
cd /opt/mimo-console || exit
while :; do
    python3 -B -m systems_host
    sleep 0.1
done
