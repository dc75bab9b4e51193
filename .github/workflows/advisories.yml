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
    strategy:
      matrix:
        manifest: [Cargo.toml, guests/Cargo.toml]
    steps:
      - uses: actions/checkout@v5
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          manifest-path: ${{ matrix.manifest }}
          command: check advisories
          command-arguments: --config deny.toml
