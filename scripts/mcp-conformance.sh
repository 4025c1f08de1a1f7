#!/bin/bash
# Runs every client scenario of the MCP conformance suite on loopback, and prints the score.
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
npm install --silent --prefix "$folder" @modelcontextprotocol/conformance@0.1.16
suite="$folder/node_modules/.bin/conformance"

passed=0
scenarios=($("$suite" list --client | awk '$1 == "-" { print $2 }'))
for scenario in "${scenarios[@]}"; do
  if "$suite" client --scenario "$scenario" --command 'node_modules/.bin/jiti test/mcp/conformance-client.ts' >"$folder/log" 2>&1; then
    echo "passed  $scenario"
    passed=$((passed + 1))
  else
    echo "FAILED  $scenario"
    tail -n 12 "$folder/log" | sed 's/^/        /'
  fi
done
echo "$passed of ${#scenarios[@]} scenarios passed"
