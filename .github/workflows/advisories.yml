name: Advisories

# This needs the network, and can start to fail with no change here, so it is no part of .ci/run.
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  advisories:
    runs-on: ubuntu-24.04
    env:
      TFWASM_PINNED_TOOLS: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - run: scripts/advisories
        shell: bash -el {0}
