//! Links the system's OpenBLAS: statically where there is an archive, because
//! loading the shared library doubles the time of a small call.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=OPENBLAS_LIB_DIR");
    if env::var_os("DOCS_RS").is_some() {
        return;
    }
    let linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    if linux && env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|library| library == "gnu") {
        shorten_start();
    }
    if let (true, Some(openblas), Some(fortran)) = (linux, find("libopenblas.a"), find("libgfortran.a")) {
        link("static:-bundle=openblas", openblas);
        link("static:-bundle=gfortran", fortran);
        // Only some processors' Fortran runtimes have, and need, this one.
        if let Some(quadmath) = find("libquadmath.a") {
            link("static:-bundle=quadmath", quadmath);
        }
    } else if let Some(openblas) = find("libopenblas.so").or_else(|| find("libopenblas.dylib")) {
        link("dylib=openblas", openblas);
    } else {
        let script = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("scripts/openblas.sh");
        println!("cargo::error=OpenBLAS is missing. Install it with: sh {}", script.display());
    }
}

/// A fixed address saves relocating the tables of OpenBLAS, and a static unwinder saves a library.
fn shorten_start() {
    if !env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    if let Some(unwinder) = find("libgcc_eh.a") {
        link("static:-bundle=gcc_eh", unwinder);
    }
}

fn link(library: &str, file: PathBuf) {
    if let Some(folder) = file.parent() {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    println!("cargo::rustc-link-lib={library}");
    println!("cargo::rerun-if-changed={}", file.display());
}

/// Looks in `OPENBLAS_LIB_DIR`, on the C compiler's path, then in Homebrew's folders.
fn find(file: &str) -> Option<PathBuf> {
    let chosen = env::var_os("OPENBLAS_LIB_DIR").map(|folder| PathBuf::from(folder).join(file));
    let compiler = Command::new("cc")
        .arg(format!("-print-file-name={file}"))
        .output()
        .ok()
        .map(|output| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()));
    let homebrew =
        ["/opt/homebrew", "/usr/local"].map(|prefix| PathBuf::from(prefix).join("opt/openblas/lib").join(file));
    chosen.into_iter().chain(compiler).chain(homebrew).find(|path| path.is_absolute() && path.exists())
}
