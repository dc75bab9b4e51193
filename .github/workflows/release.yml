name: Release archives

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

# The runner's own Rust would give other checksums.
env:
  TFWASM_PINNED_TOOLS: "1"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - run: scripts/test all
        shell: bash -el {0}
      - run: scripts/lint all
        shell: bash -el {0}

  # One machine builds all, so that every tfwasm carries the same guest and runtimes.
  build:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - run: scripts/release
        shell: bash -el {0}
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: dist/

  demo:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux_amd64, runner: ubuntu-24.04 }
          - { platform: linux_arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin_arm64, runner: macos-15 }
          - { platform: darwin_amd64, runner: macos-15-intel }
          - { platform: windows_amd64, runner: windows-2025 }
          - { platform: windows_arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - uses: actions/download-artifact@v8
        with:
          name: archives
          path: dist/
      - name: Apply the quickstart with this platform's archive
        shell: bash
        env:
          PLATFORM: ${{ matrix.platform }}
          TFWASM_TERRAFORM: terraform
        run: |
          mkdir unpacked
          tar -xzf dist/tfwasm-*-"$PLATFORM".tar.gz -C unpacked --strip-components 1
          scripts/demo unpacked/tfwasm*

  # The random provider, as the public registries take it, and a list of what is in it.
  provider:
    needs: demo
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/download-artifact@v8
        with:
          name: archives
          path: dist/
      - name: Package, sign and verify
        env:
          KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          FINGERPRINT: ${{ vars.GPG_FINGERPRINT }}
        run: |
          mkdir unpacked
          tar -xzf dist/tfwasm-*-linux_amd64.tar.gz -C unpacked --strip-components 1
          gpg --batch --import <<< "$KEY"
          unpacked/tfwasm package --builtin --platform all --gpg-key "$FINGERPRINT" --out provider
          unpacked/tfwasm verify provider
      - run: scripts/sbom > provider/tfwasm.cdx.json
        shell: bash -el {0}
      - uses: actions/upload-artifact@v7
        with:
          name: provider
          path: provider/
