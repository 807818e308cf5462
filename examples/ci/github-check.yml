# Save as .github/workflows/check-translations.yml, and replace YOUR_ORG and COMMIT.
name: Check translations

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: dragoman-check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      # Install here whatever your `validation` commands need. To check new messages too, run your extraction here.

      - uses: YOUR_ORG/dragoman@COMMIT
        with:
          # New messages are translated once they reach the base.
          args: check --allow-missing
          cache: false
