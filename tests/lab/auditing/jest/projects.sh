#!/bin/bash
# One small project for each place that jest reads its configuration from.
set -eu
project() {
    mkdir -p "/projects/$1/src"
    cd "/projects/$1"
    echo 'exports.add = (a, b) => a - b;' >src/calc.js
    echo "$2" >package.json
}

project plain '{"name": "calc"}'
project keyed '{"name": "calc", "jest": {"testEnvironment": "node"}}'
project set-up '{"name": "calc", "jest": {"globalSetup": "./before.js"}}'
echo 'module.exports = async () => {};' >before.js
project scripted '{"name": "calc"}'
echo 'module.exports = {testEnvironment: "node"};' >jest.config.js
project json '{"name": "calc"}'
echo '{}' >jest.config.json

# This Node comes from the host, and so do the libraries that it runs on.
cat >/usr/local/bin/node <<'SHELL'
#!/bin/sh
exec /opt/node/ld-linux* --library-path /opt/node /opt/node/node "$@"
SHELL
chmod 755 /usr/local/bin/node
