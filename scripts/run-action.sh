#!/usr/bin/env bash
# Runs Dragoman for the GitHub action. Like the action's own lines, this must work in bash 3.2, which macOS has.
set -euo pipefail

# actions/checkout leaves the workflow's token in git's settings, and git would push with that one.
if [ "${HAS_OWN_TOKEN:-}" = true ]; then
  count=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$count=http.$GITHUB_SERVER_URL/.extraheader" "GIT_CONFIG_VALUE_$count="
  export GIT_CONFIG_COUNT=$((count + 1))
fi

exec node "$GITHUB_ACTION_PATH/bin/run.js" "$@"
