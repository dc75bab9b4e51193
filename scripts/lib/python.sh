# shellcheck shell=bash
# Sourced by the Python SDK's scripts. Leaves the contract's bindings in "$scratch/bindings".

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A cache among the SDK's files would make cargo embed them again.
export PYTHONDONTWRITEBYTECODE=1
componentize-py --quiet --wit-path wit --world guest bindings "$scratch/bindings"
