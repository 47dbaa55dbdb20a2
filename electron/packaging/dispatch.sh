#!/bin/sh
# The command line of a packaged Dispatch: the app's own binary, run as Node.
# Electron's own reader of app.asar would otherwise print a deprecation warning into every command's output.
here=$(dirname "$(readlink -f "$0")")
binary="$here/dispatch-console" resources="$here/resources"
if [ -d "$here/../MacOS" ]; then binary="$here/../MacOS/Dispatch" resources="$here"; fi
ELECTRON_RUN_AS_NODE=1 exec "$binary" --no-deprecation "$resources/app.asar/dist/dispatch.js" "$@"
