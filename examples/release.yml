# Releases a provider on GitHub, as both public registries read it. Save it as
# .github/workflows/release.yml; docs/guides/guests/registries.md has the steps around it.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5

      # Your language's tools go here. The runner has Rust, which needs one more target.
      - run: rustup target add wasm32-unknown-unknown

      - name: Get tfwasm's release archive for linux_amd64
        env:
          URL: ${{ vars.TFWASM_URL }}
          SHA256: ${{ vars.TFWASM_SHA256 }}
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --location --output tfwasm.tar.gz "$URL"
          echo "$SHA256  tfwasm.tar.gz" | sha256sum --check
          mkdir tfwasm && tar -xzf tfwasm.tar.gz -C tfwasm --strip-components 1
          echo "$PWD/tfwasm" >> "$GITHUB_PATH"

      - name: Build and test, and check that the pages are current
        shell: bash
        run: |
          tfwasm build
          tag=${GITHUB_REF_NAME#v}
          tfwasm inspect | grep -x "Version: *${tag%%-*}"
          tfwasm test | tee "$RUNNER_TEMP/report"
          if grep -q Warning "$RUNNER_TEMP/report"; then exit 1; fi
          tfwasm docs --source "registry.terraform.io/${GITHUB_REPOSITORY/terraform-provider-/}"
          git add docs && git diff --cached --exit-code

      - name: Refuse a change that breaks users, unless the version says so
        run: |
          [[ $GITHUB_REF_NAME =~ ^v([1-9][0-9]*\.0|0\.[0-9]+)\.0(-|$) ]] && exit
          # A backport follows the highest lower version, which need not be the latest release.
          tags=$(gh release list --exclude-drafts --exclude-pre-releases --limit 1000 --json tagName --jq '.[].tagName')
          this=${GITHUB_REF_NAME%%-*}
          old=$(printf '%s\n' "$tags" "$this" | sort --version-sort |
            awk -v this="$this" '$0 == this { print old; exit } /^v[0-9]/ { old = $0 }')
          [[ -z $old ]] && exit
          gh release download "$old" --pattern '*.wasm' --output "$RUNNER_TEMP/old.wasm"
          tfwasm diff "$RUNNER_TEMP/old.wasm"

      - name: Package, sign and release
        env:
          KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          FINGERPRINT: ${{ vars.GPG_FINGERPRINT }}
        run: |
          gpg --batch --import <<< "$KEY"
          tfwasm package --platform all --version "$GITHUB_REF_NAME" --gpg-key "$FINGERPRINT"
          [[ $GITHUB_REF_NAME == *-* ]] && early=true || early=false
          gh release create "$GITHUB_REF_NAME" --prerelease="$early" --generate-notes dist/* ./*.wasm
