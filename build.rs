//! Links the system's OpenBLAS: statically where there is an archive, because
//! loading the shared library doubles the time of a small call.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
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
    let chosen = chosen_folder();
    let find = |file: &str| match &chosen {
        Some(folder) => Some(folder.join(file)).filter(|path| path.exists()),
        None => on_system(file),
    };
    let fortran = find("libgfortran.a").or_else(|| on_system("libgfortran.a"));
    if let (true, Some(openblas), Some(fortran)) = (linux, find("libopenblas.a"), fortran) {
        link("static:-bundle=openblas", &openblas);
        link("static:-bundle=gfortran", &fortran);
        if fs::read(&openblas).is_ok_and(|bytes| bytes.windows(13).any(|name| name == b"GOMP_parallel")) {
            println!("cargo::rustc-link-lib=dylib=gomp");
        }
    } else if let Some(openblas) =
        ["libopenblas.so", "libopenblas.so.0", "libopenblas.dylib"].into_iter().find_map(find)
    {
        link(&format!("dylib:+verbatim={}", openblas.file_name().unwrap_or_default().display()), &openblas);
        chosen.iter().for_each(|folder| println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display()));
    } else if let Some(folder) = &chosen {
        println!(
            "cargo::error=OPENBLAS_LIB_DIR is {}, which has no shared OpenBLAS, and no static one with gfortran's",
            folder.display()
        );
    } else {
        let script = in_package("scripts/openblas.sh");
        println!("cargo::error=OpenBLAS is missing. Install it with: sh {}", script.display());
    }
}

/// Cargo runs this in the package's folder, so a relative path counts from where the user's shell is.
fn chosen_folder() -> Option<PathBuf> {
    let folder = PathBuf::from(env::var_os("OPENBLAS_LIB_DIR").filter(|folder| !folder.is_empty())?);
    let from_shell = env::var_os("PWD").map(|shell| Path::new(&shell).join(&folder));
    Some(from_shell.into_iter().chain([folder.clone()]).find_map(|path| path.canonicalize().ok()).unwrap_or(folder))
}

/// A fixed address saves relocating the tables of OpenBLAS, a static unwinder saves a library, and an order of
/// the functions saves mapping most of their pages.
fn shorten_start() {
    if !env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    if let Some(unwinder) = on_system("libgcc_eh.a") {
        link("static:-bundle=gcc_eh", &unwinder);
    }
    let script = in_package("scripts/startup.ld");
    println!("cargo::rerun-if-changed={}", script.display());
    let argument = format!("-T{}", script.display());
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") && can_link_with(&argument) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// Not every linker takes a script.
fn can_link_with(argument: &str) -> bool {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let source = Path::new(&variable("OUT_DIR")).join("probe.rs");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).args(["--out-dir", &variable("OUT_DIR"), "--target", &variable("TARGET")]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f')).arg(format!("-Clink-arg={argument}"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    fs::write(&source, "fn main() {}").is_ok() && rustc.output().is_ok_and(|output| output.status.success())
}

fn in_package(path: &str) -> PathBuf {
    PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(path)
}

fn link(library: &str, file: &Path) {
    if let Some(folder) = file.parent() {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    println!("cargo::rustc-link-lib={library}");
    println!("cargo::rerun-if-changed={}", file.display());
}

/// Looks on the C compiler's path, then in Homebrew's folders.
fn on_system(file: &str) -> Option<PathBuf> {
    let compiler = Command::new("cc").arg(format!("-print-file-name={file}")).output().ok();
    let compiler = compiler.map(|output| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()));
    let homebrew = ["/opt/homebrew", "/usr/local"].map(|prefix| Path::new(prefix).join("opt/openblas/lib").join(file));
    compiler.into_iter().chain(homebrew).find(|path| path.is_absolute() && path.exists())
}
