# Save as .github/workflows/translate.yml, and replace YOUR_ORG and COMMIT.
name: Translate

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: dragoman
  cancel-in-progress: false

jobs:
  translate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      # Install here whatever your `extract` and `validation` commands need.

      - uses: YOUR_ORG/dragoman@COMMIT
        with:
          args: translate --publish
          recover: ${{ github.event_name == 'schedule' }}
          # With the workflow's own token, the pull request does not start CI by itself.
          token: ${{ secrets.TRANSLATION_TOKEN || github.token }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
