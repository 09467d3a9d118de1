#!/bin/sh
# Usage: install.sh BINARY PREFIX
# Lays out the binary, its man pages and its completions under a prefix.
set -eu
binary=$1
prefix=$2

place() {
    mkdir -p "$prefix/$2"
    install -m "$3" "$1" "$prefix/$2/$4"
}

place "$binary" bin 755 gauss
place completions/gauss.bash share/bash-completion/completions 644 gauss
for file in _gauss:zsh/site-functions gauss.fish:fish/vendor_completions.d _gauss.ps1:gauss gauss.elv:gauss; do
    place "completions/${file%:*}" "share/${file#*:}" 644 "${file%:*}"
done
"$binary" man --dir "$prefix/share/man/man1"
