#!/bin/sh
# Collects the licence notices of everything that the binary holds into the folder $1.
set -eu

mkdir -p "$1"
cp licenses/* "$1"

# Copies the first of the files after $1 that exists to $1.
copy_one() {
    target=$1
    shift
    for file; do
        [ ! -f "$file" ] || { cp "$file" "$target" && return; }
    done
    echo "There is no licence notice at $*" >&2
    exit 1
}

copy_one "$1/OpenBLAS" "${OPENBLAS_LIB_DIR:-/nonexistent}/LICENSE" /usr/share/doc/libopenblas-dev/copyright /usr/share/licenses/openblas*/LICENSE*
copy_one "$1/GCC-runtime" /usr/share/doc/libgfortran5/copyright /usr/share/licenses/*gcc*/*RUNTIME*
copy_one "$1/Rust.html" "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html"

cargo tree --locked --edges normal,no-proc-macro --prefix none --format '{p} {l}' | sed '1d; s/ (\*)$//' | sort -u |
    while read -r name version licence; do
        printf '\n======== %s %s: %s\nSource: https://crates.io/crates/%s/%s\n' "$name" "$version" "$licence" "$name" "${version#v}"
        for folder in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${version#v}"; do
            sed -n '/^authors = /,/]$/p' "$folder/Cargo.toml"
            find "$folder" -maxdepth 2 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'copyright*' -o -iname 'notice*' \) \
                -exec cat {} +
            break
        done
    done > "$1/crates"
