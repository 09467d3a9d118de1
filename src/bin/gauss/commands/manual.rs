//! Completions and man pages, both made from the definition of the command line.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Arg, Args, CommandFactory, ValueHint};
use clap_complete::Shell;

use crate::Cli;
use crate::failure::usage;
use crate::output::Stdout;

#[derive(Args)]
#[command(after_help = "Example:\n  source <(gauss completions bash)")]
pub struct Completions {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // Without a hint, a shell offers file names for any value.
        let no_files = |arg: Arg| {
            let is_open = arg.get_action().takes_values() && arg.get_value_hint() == ValueHint::Unknown;
            if is_open && arg.get_possible_values().is_empty() { arg.value_hint(ValueHint::Other) } else { arg }
        };
        let (mut all, mut script) = (Cli::command(), Vec::new());
        all.build();
        all = all.mut_args(no_files).mut_subcommands(|command| command.mut_args(no_files));
        clap_complete::generate(self.shell, &mut all, "gauss", &mut script);
        let script = String::from_utf8(script)?;
        Stdout::print(if self.shell == Shell::Bash { for_bash(&script) } else { script })
    }
}

/// Bash falls back to file names where there is nothing to offer, and knows nothing of comma lists.
fn for_bash(script: &str) -> String {
    let in_list = r#"COMPREPLY=($(compgen -P "${cur%"${cur##*,}"}" -W "#;
    let adapt = |line: &str| match line.trim_start() {
        r#"COMPREPLY=("${cur}")"# => line.replace(r#"("${cur}")"#, "(); compopt +o default +o bashdefault 2>/dev/null"),
        words if words.starts_with("COMPREPLY=($(compgen -W ") => {
            line.replace("COMPREPLY=($(compgen -W ", in_list).replace(r#"-- "${cur}""#, r#"-- "${cur##*,}""#)
        }
        _ => line.to_owned(),
    };
    script.lines().map(|line| adapt(line) + "\n").collect()
}

#[derive(Args)]
#[command(after_help = "Examples:\n  gauss man condition > gauss-condition.1\n  gauss man --dir man1")]
pub struct Man {
    /// The command whose page to print [default: the overview]
    #[arg(value_name = "COMMAND")]
    page: Option<String>,
    /// Write every page into this folder
    #[arg(long, conflicts_with = "page", value_hint = ValueHint::DirPath)]
    dir: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let mut all = Cli::command().disable_help_subcommand(true);
        all.build();
        let Some(folder) = self.dir else {
            let find =
                |name: String| all.find_subcommand(&name).ok_or_else(|| usage(format!("there is no command '{name}'")));
            return Stdout::print(page(self.page.map_or(Ok(&all), find)?)?);
        };
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        all.get_subcommands().chain([&all]).try_for_each(|command| {
            let path = folder.join(format!("{}.1", command.get_display_name().unwrap_or("gauss")));
            fs::write(&path, page(command)?).with_context(|| format!("cannot write {}", path.display()))
        })
    }
}

/// The formula and the examples are laid out by hand, so they are not refilled.
fn page(command: &clap::Command) -> Result<Vec<u8>> {
    let source = concat!("gauss ", env!("CARGO_PKG_VERSION"));
    let mut text = Vec::new();
    clap_mangen::Man::new(command.clone().after_help(None)).source(source).render(&mut text)?;
    let notes = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    text.extend(b".SH NOTES\n");
    for paragraph in notes.split("\n\n") {
        let escaped = paragraph.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq");
        let (before, after) = if paragraph.contains('\n') { (".nf\n", ".fi\n") } else { ("", "") };
        text.extend(format!(".PP\n{before}{escaped}\n{after}").as_bytes());
    }
    Ok(text)
}
