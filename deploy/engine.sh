#!/bin/sh
# Runs dockerd inside a privileged container, on a Unix socket for the console's group and on no port.
set -eu

# A control group that holds processes cannot hand its controllers down, and sandboxes would have no limits.
groups=/sys/fs/cgroup
if [ -f $groups/cgroup.controllers ]; then
    mkdir -p $groups/engine
    read -r controllers <$groups/cgroup.controllers
    for controller in $controllers; do
        # A health check may start between the move and the hand-over.
        for _ in 1 2 3 4 5; do
            processes=$(cat $groups/cgroup.procs)
            for process in $processes; do
                echo "$process" 2>/dev/null >$groups/engine/cgroup.procs || true
            done
            if echo "+$controller" >$groups/cgroup.subtree_control; then break; fi
        done
    done
fi

# A restarted container keeps these, and uses the same process ids again.
rm -f /run/docker.pid /run/docker/containerd/containerd.pid
exec dockerd --host="$DOCKER_HOST" --group=10001 \
    --bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false "$@"
