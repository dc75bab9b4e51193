# shellcheck shell=bash
# Sourced by the scripts. Each `need_*` leaves a tool on PATH or in a TFWASM_* variable: the
# caller's own where that will do, and otherwise a pinned one from conda-forge, kept in .tools/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=$root/.tools
export CHECKPOINT_DISABLE=1

# Paths in the caller's variables are relative to where the caller stands.
for variable in CARGO_TARGET_DIR TFWASM_TERRAFORM TFWASM_TOFU TFWASM_TERRAFORM_1_3 \
  TFWASM_TERRAFORM_1_5 TFWASM_HASHICORP_PLUGINS TFWASM_POSTGRESQL_PLUGINS TFWASM_TLS_PLUGINS \
  TFWASM_NEW_AGE TFWASM_NEW_ZIG TFWASM_RUNTIMES; do
  value=${!variable:-}
  if [[ -n $value && $value != /* && ($value == */* || -d $value || $variable == CARGO_*) ]]; then
    export "$variable=$PWD/$value"
  fi
done
# shellcheck disable=SC2034 # The scripts that source this file use it.
target=${CARGO_TARGET_DIR:-$root/target}
cd "$root" || exit

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# at_least MINIMUM COMMAND...: whether the command works and prints that version or a later one.
at_least() {
  local minimum=$1 printed
  shift
  printed=$("$@" 2>/dev/null </dev/null) || return 1
  [[ $printed =~ [0-9]+(\.[0-9]+)+ ]] || return 1
  printf '%s\n' "$minimum" "${BASH_REMATCH[0]}" | sort -C -t. -k1,1n -k2,2n -k3,3n
}

# fetch PREFIX ADVICE PIN...: makes .tools/PREFIX hold these conda, `pip:` and `npm:` packages.
# The file `pins` is written last, so a prefix without it is an interrupted install.
fetch() (
  folder=$tools/$1 advice=$2
  shift 2
  is_complete() { [[ -f $folder/pins && $(<"$folder/pins") == "$*" ]]; }
  is_complete "$@" && return
  command -v micromamba >/dev/null ||
    fail "$advice
Or install micromamba (https://mamba.readthedocs.io), and this script gets what it needs by itself."

  mkdir -p "$tools"
  if command -v flock >/dev/null; then
    exec 9>"$tools/lock"
    flock 9
    is_complete "$@" && return
  fi

  say "Getting $* into ${folder#"$root"/}"
  conda=()
  for pin in "$@"; do
    [[ $pin == *:* ]] || conda+=("$pin")
  done
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
    "${conda[@]}" >&2 || fail "micromamba could not get ${conda[*]}. $advice"
  for pin in "$@"; do
    case $pin in
      pip:*) "$folder/bin/python" -m pip install --quiet --root-user-action=ignore "${pin#pip:}" >&2 ;;
      npm:*) PATH=$folder/bin:$PATH npm install --loglevel=error --no-fund --global --prefix "$folder" "${pin#npm:}" >&2 ;;
    esac || fail "could not get $pin. $advice"
  done
  printf '%s\n' "$*" >"$folder/pins"
)

# need PROBE PREFIX ADVICE PIN...: unless the probe passes, puts the prefix first on PATH.
# With TFWASM_PINNED_TOOLS it always does, so that a build has the same checksums on any machine.
need() {
  local probe=$1 prefix=$2
  shift
  [[ -z ${TFWASM_PINNED_TOOLS:-} ]] && "$probe" && return
  fetch "$@" || exit
  export PATH=$tools/$prefix/bin:$PATH
  "$probe" || fail "the tools in .tools/$prefix do not work. Remove that folder and try again."
}

# need_path VARIABLE PATH PREFIX ADVICE PIN...: unless it is set, points the variable into the prefix.
need_path() {
  local variable=$1 path=$2
  shift 2
  [[ -n ${!variable:-} ]] && return
  fetch "$@" || exit
  export "$variable=$tools/$1/$path"
}

has_rust() {
  local libraries
  at_least 1.95 rustc --version && at_least 1.95 cargo --version &&
    libraries=$(rustc --print target-libdir --target wasm32-unknown-unknown 2>/dev/null) &&
    compgen -G "$libraries/libstd-*.rlib" >/dev/null
}

# The standard library is built from its source for each platform, since few toolchains carry them all.
has_rust_source() { has_rust && [[ -f $(rustc --print sysroot)/lib/rustlib/src/rust/library/Cargo.toml ]]; }

has_rust_linters() {
  has_rust_source && at_least 1 cargo fmt --version && at_least 0.1.95 cargo clippy --version
}

# need_rust PROBE
need_rust() {
  command -v cc >/dev/null || fail "Install a C compiler, such as gcc or clang: Rust needs \`cc\`."
  need "$1" env \
    "Install Rust 1.95 or later (https://rustup.rs), and run: rustup target add wasm32-unknown-unknown && rustup component add rust-src" \
    rust=1.96.0 rust-src=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
}

# need_terraform MINIMUM
need_terraform() {
  if [[ -z ${TFWASM_TERRAFORM:-} ]] && at_least "$1" terraform version; then
    TFWASM_TERRAFORM=$(command -v terraform)
    export TFWASM_TERRAFORM
  fi
  need_path TFWASM_TERRAFORM bin/terraform terraform-1.15.5 \
    "Install Terraform $1 or later, or name one in TFWASM_TERRAFORM." terraform=1.15.5
}

need_tofu() {
  if [[ -z ${TFWASM_TOFU:-} ]] && at_least 1.11 tofu version; then
    TFWASM_TOFU=$(command -v tofu)
    export TFWASM_TOFU
  fi
  need_path TFWASM_TOFU bin/tofu opentofu-1.11.5 \
    "Install OpenTofu 1.11 or later, or name one in TFWASM_TOFU." opentofu=1.11.5
}

# What the migration tests compare with.
need_references() {
  need_path TFWASM_TERRAFORM_1_3 bin/terraform terraform-1.3.9 \
    "Download Terraform 1.3.9, and name it in TFWASM_TERRAFORM_1_3." terraform=1.3.9
  need_path TFWASM_TERRAFORM_1_5 bin/terraform terraform-1.5.7 \
    "Download Terraform 1.5.7, and name it in TFWASM_TERRAFORM_1_5." terraform=1.5.7
  need_path TFWASM_HASHICORP_PLUGINS plugins terraform-provider-random-3.9.0 \
    "Get hashicorp/random 3.9.0 with \`terraform providers mirror\`, and name that folder in TFWASM_HASHICORP_PLUGINS." \
    terraform-provider-random=3.9.0
  need_path TFWASM_TLS_PLUGINS plugins terraform-provider-tls-4.3.0 \
    "Get hashicorp/tls 4.3.0 with \`terraform providers mirror\`, and name that folder in TFWASM_TLS_PLUGINS." \
    terraform-provider-tls=4.3.0
}

has_python() {
  at_least 3.12 python3 --version && at_least 0.25.1 componentize-py --version &&
    at_least 9 pytest --version && at_least 0.16 ruff --version && at_least 1.20 mypy --version
}

has_js() { at_least 22.18 node --version && at_least 10 npm --version && at_least 1.42 jco --version; }

has_go() { at_least 1.26 go version; }

has_c() { at_least 0.15 zig version; }

# The tools that build and check guests in the languages other than Rust.
need_guest_languages() {
  # mypy comes by pip, since conda-forge's does not start from a path with a space.
  need has_python python \
    "Install Python 3.12 or later, and run: pip install componentize-py==0.25.1 mypy pytest ruff" \
    python=3.14.8 pip pytest=9.1.1 ruff=0.16.9 pip:componentize-py==0.25.1 pip:mypy==1.20.0
  need has_js js \
    "Install Node.js 22.18 or later, and run: npm install --global @bytecodealliance/jco@1.42.0" \
    nodejs=24.16.0 npm:@bytecodealliance/jco@1.42.0
  need_go
  need_zig
  need_new_zig
}

need_go() { need has_go go "Install Go 1.26 or later (https://go.dev/dl)." go-nocgo=1.26.3; }

need_zig() { need has_c zig "Install Zig 0.15 (https://ziglang.org/download)." zig=0.15.2; }

# Zig source builds with one release only. That one stays off PATH, so that it does not decide
# what links the runtimes. conda-forge lacks it, and this is the package of Zig's makers.
need_new_zig() {
  if [[ -z ${TFWASM_NEW_ZIG:-} && $(zig version 2>/dev/null) == 0.17.* ]]; then
    TFWASM_NEW_ZIG=$(dirname "$(command -v zig)")
    export TFWASM_NEW_ZIG
  fi
  need_path TFWASM_NEW_ZIG lib/python3.14/site-packages/ziglang zig-0.17.1 \
    "Download Zig 0.17 (https://ziglang.org/download), and name its folder in TFWASM_NEW_ZIG." \
    python=3.14.8 pip pip:ziglang==0.17.1
}

has_maven() { at_least 3.8 mvn --version && at_least 17 java --version; }

# For the example in Kotlin, whose pom.xml fetches the compiler.
need_maven() { need has_maven maven "Install Maven 3.8 or later, and a JDK 17 or later." maven=3.9 openjdk=21; }

has_zigbuild() { at_least 0.24 cargo-zigbuild --version; }

# What builds for other platforms. Zig is the linker, and the C compiler for ring and wasmtime.
need_cross_tools() {
  need_rust has_rust_source
  need_zig
  if ! has_zigbuild; then
    fetch zigbuild "Run: pip install cargo-zigbuild==0.24.1" python=3.14.8 pip pip:cargo-zigbuild==0.24.1 || exit
    # Last on PATH, so that its Python hides no other.
    export PATH=$PATH:$tools/zigbuild/bin
  fi
}

has_gpg() { at_least 2.2 gpg --version; }

has_oras() { at_least 1.2 oras version; }

# need_debian PROGRAM PACKAGE...: for what conda-forge lacks. Unless the program is on PATH, unpacks
# Debian's packages into .tools/, which needs no root and starts no service.
need_debian() {
  local program=$1 folder=$tools/$1
  shift
  command -v "$program" >/dev/null && return
  export PATH=$PATH:$folder/bin
  [[ -x $folder/bin/$program ]] && return
  command -v apt-get >/dev/null || fail "Put $program on PATH. Debian has it in the package $1."
  say "Getting $* into .tools/$program"
  local apt=(apt-get -qq -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/lists" -o "APT::Sandbox::User=$(id -un)")
  rm -rf "$folder"
  mkdir -p "$folder/lists/partial" "$folder/bin"
  (cd "$folder/lists" && "${apt[@]}" update && "${apt[@]}" download "$@" &&
    find . -name '*.deb' -exec dpkg-deb -x {} .. \;) >&2 || fail "could not get the package $1. Install it with apt-get."
  rm -rf "$folder/lists"
  printf '#!/bin/bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "$folder/usr/lib/$(uname -m)-linux-gnu" \
    "$folder/usr/bin/$program" >"$folder/bin/$program"
  chmod +x "$folder/bin/$program"
}

# What the tests of `tfwasm publish` sign with, and push to.
need_publishing_tools() {
  need has_gpg gnupg "Install GnuPG 2.2 or later." gnupg=2.5.18
  need has_oras oras-1.2.3 "Install oras 1.2 or later (https://oras.land)." oras=1.2.3
  need_debian docker-registry docker-registry
}

has_postgresql() { at_least 14 initdb --version && at_least 14 postgres --version && at_least 14 psql --version; }

has_openssl() { openssl passwd -6 test >/dev/null 2>&1; }

# It makes post-quantum keys, which Debian's cannot.
need_new_age() {
  [[ -n ${TFWASM_NEW_AGE:-} ]] && return
  export TFWASM_NEW_AGE=$tools/age-1.4.0/bin
  [[ -x $TFWASM_NEW_AGE/age-keygen ]] && return
  need_go
  say "Building age 1.4.0 into .tools/age-1.4.0"
  GOBIN=$TFWASM_NEW_AGE go install filippo.io/age/cmd/age{,-keygen}@v1.4.0 ||
    fail "could not build age 1.4.0. Download it, and name its folder in TFWASM_NEW_AGE."
}

has_jq() { at_least 1.6 jq --version; }

# The programs that judge our password hashes, certificates and sealed values.
need_verifiers() {
  need has_postgresql postgresql-18.6 "Install PostgreSQL 14 or later, with initdb on PATH." postgresql=18.6
  need_path TFWASM_POSTGRESQL_PLUGINS plugins terraform-provider-postgresql-1.26.0 \
    "Unpack cyrilgdn/postgresql 1.26.0 into a folder, and name that in TFWASM_POSTGRESQL_PLUGINS." \
    terraform-provider-postgresql=1.26.0
  need has_openssl openssl "Install OpenSSL 3." openssl=3
  need_debian age age
  need_debian age-keygen age
  need_new_age
  need has_jq jq "Install jq." jq=1
  need_debian argon2 argon2
  need_debian htpasswd apache2-utils libapr1 libaprutil1 libexpat1
}

has_ssh_keygen() { command -v ssh-keygen >/dev/null; }

has_keytool() { keytool -help >/dev/null 2>&1; }

# The slower judges of keys and certificates.
need_pki_judges() {
  need has_ssh_keygen openssh "Install OpenSSH." openssh
  need has_keytool openjdk "Install a JDK, with keytool on PATH." openjdk=21
  need_path TFWASM_PKILINT bin pkilint "Run pip install pkilint jwcrypto, and name that bin folder in TFWASM_PKILINT." \
    python=3.13 pip pip:pkilint==0.13.3 pip:jwcrypto==1.5.6
}

need_test_tools() {
  need_cross_tools
  need_publishing_tools
  need_verifiers
  need_terraform 1.15
  need_tofu
  need_references
  need_guest_languages
}

has_cargo_deny() { at_least 0.19 cargo-deny --version; }

need_cargo_deny() {
  need has_cargo_deny cargo-deny-0.19.0 "Run: cargo install --locked cargo-deny" cargo-deny=0.19.0
}

has_cargo_machete() { at_least 0.9 cargo-machete --version; }

has_shellcheck() { at_least 0.9 shellcheck --version; }

has_actionlint() { at_least 1.7 actionlint --version; }

has_clang_tools() { at_least 20 clang-format --version && at_least 20 clang-tidy --version; }

need_lint_tools() {
  need_rust has_rust_linters
  need_cross_tools
  need_terraform 1.15
  need_guest_languages
  need_cargo_deny
  need has_cargo_machete cargo-machete-0.9.1 "Run: cargo install --locked cargo-machete" cargo-machete=0.9.1
  need has_shellcheck shellcheck-0.11.0 "Install ShellCheck 0.9 or later." shellcheck=0.11.0
  need has_actionlint actionlint-1.7.12 "Install actionlint 1.7 or later." actionlint=1.7.12
  need has_clang_tools clang-tools "Install clang-format and clang-tidy 20 or later." clang-tools=20.1.8
}
