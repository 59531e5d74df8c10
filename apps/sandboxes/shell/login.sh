#!/bin/bash
# Run the shell line COMMAND in CWD with a login shell, errors merged into the output. With SECONDS,
# end it and its children then. A profile may change folder, so the change comes after it.
printf -v line 'cd %q || exit\n%s' "$1" "$2"
exec 2>&1
ulimit -Sn hard # Docker 29 starts at 1,024 open files, and earlier engines at the hard limit.
if [ $# -gt 2 ]; then
    exec timeout -k 2 "$3" /bin/bash -lc "$line"
fi
exec /bin/bash -lc "$line"
