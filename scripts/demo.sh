#!/usr/bin/env bash
# Translates a copy of the example project with the embedded model.
set -euo pipefail
cd "$(dirname "$0")/.."

bash scripts/setup.sh
npm run --silent build

dragoman=$PWD/bin/run.js
copy=$(mktemp -d "${TMPDIR:-/tmp}/dragoman-demo.XXXXXX")
cp -R examples/shop/. "$copy"
cd "$copy"

node "$dragoman" translate
echo
sed '1,/^$/d' locale/de/LC_MESSAGES/shop.po
echo
echo "The translated project is in $copy"
