#!/bin/sh
# Installs OpenBLAS through the system's package manager, unless it is there already.
set -eu

has_library() {
    [ -e "$(cc -print-file-name="$1")" ] ||
        [ -e "/opt/homebrew/opt/openblas/lib/$1" ] ||
        [ -e "/usr/local/opt/openblas/lib/$1" ]
}

has_command() {
    command -v "$1" >/dev/null 2>&1
}

# The same choices as build.rs makes. That also judges a folder that the user chose.
if [ -n "${OPENBLAS_LIB_DIR:-}" ] || { has_library libopenblas.a && has_library libgfortran.a; } ||
    has_library libopenblas.so || has_library libopenblas.dylib; then
    exit 0
fi

if has_command apt-get; then
    install='apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y libopenblas-dev gfortran'
elif has_command dnf; then
    install='dnf install -y openblas-devel'
elif has_command zypper; then
    install='zypper install -y openblas-devel'
elif has_command pacman; then
    install='pacman -S --noconfirm openblas'
elif has_command apk; then
    install='apk add openblas-dev openblas-static gfortran'
elif has_command brew; then
    install='brew install openblas'
else
    echo 'OpenBLAS is missing. Install it, and set OPENBLAS_LIB_DIR to the folder with its library.' >&2
    exit 1
fi

if [ "$(id -u)" -eq 0 ] || [ "${install%% *}" = brew ]; then
    echo "OpenBLAS is missing. Installing it with: $install" >&2
    sh -c "$install"
else
    echo "OpenBLAS is missing. Installing it with: sudo sh -c '$install'" >&2
    sudo sh -c "$install"
fi
