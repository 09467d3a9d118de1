//! The manual is true: its examples run, and the files made from the command line are current.

use std::fs;

use serde_json::Value;

use crate::harness::{gauss, root, scratch, shell, shell_in};

/// A command from a `console` block, and the output below it.
struct Example {
    command: String,
    output: String,
}

fn examples(page: &str) -> Vec<Example> {
    let text = fs::read_to_string(root().join(page)).unwrap();
    let mut examples: Vec<Example> = Vec::new();
    for block in text.split("```console\n").skip(1) {
        for line in block.split("```").next().unwrap().lines() {
            match (line.strip_prefix("$ "), line.strip_prefix("> "), examples.last_mut()) {
                (Some(command), ..) => examples.push(Example { command: command.to_owned(), output: String::new() }),
                (_, Some(more), Some(last)) => last.command += &format!("\n{more}"),
                (.., last) => last.unwrap().output += &format!("{line}\n"),
            }
        }
    }
    examples
}

/// Equal text, except that the last digits of a number may differ between processors.
fn is_same(found: &str, wanted: &str) -> bool {
    let pieces = |text| Vec::from_iter(str::split_inclusive(text, [',', ':', '[', ']', '}', ' ', '\n']));
    let number = |piece: &str| piece.get(..piece.len() - 1)?.parse::<f64>().ok().filter(|_| piece.len() > 12);
    let is_near = |a, b| number(a).zip(number(b)).is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * b.abs());
    let (found, wanted) = (pieces(found), pieces(wanted));
    found.len() == wanted.len() && found.into_iter().zip(wanted).all(|(a, b)| a == b || is_near(a, b))
}

/// A page's examples share one folder. One that should fail ends in `|| echo "exit $?"`.
fn run_examples(page: &str) -> tempfile::TempDir {
    let (folder, examples) = (scratch(), examples(page));
    assert!(!examples.is_empty());
    for Example { command, output } in examples {
        let run = shell_in(folder.path(), &format!("exec 2>&1\n{command}"));
        assert!(is_same(run.text(), &output), "{page}:\n$ {command}\n{}but the page has\n{output}", run.out);
    }
    folder
}

#[test]
fn the_examples_in_the_readme_hold_and_make_its_picture() {
    let made = fs::read_to_string(run_examples("README.md").path().join("fusion.svg")).unwrap();
    assert_eq!(made, fs::read_to_string(root().join("docs/fusion.svg")).unwrap());
}

#[test]
fn the_examples_in_the_docs_hold() {
    for page in ["spec", "commands", "tables", "numerics", "recipes"] {
        run_examples(&format!("docs/{page}.md"));
    }
}

#[test]
#[ignore = "needs jq, numpy, pandas and R; run `make interop`"]
fn the_examples_with_other_tools_hold() {
    run_examples("docs/interop.md");
    run_examples("docs/checks.md");
}

fn commands() -> Vec<String> {
    let help = shell("gauss --help").text().to_owned();
    let list = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.starts_with("  help"));
    list.map(|line| line.split_whitespace().next().unwrap().to_owned()).collect()
}

#[test]
fn every_help_has_examples_that_run_also_on_a_narrow_terminal() {
    for command in commands().into_iter().chain([String::new()]) {
        let help = shell(&format!("COLUMNS=80 gauss {command} --help")).text().to_owned();
        let examples =
            help.split("\nExample").nth(1).unwrap().split_once(":\n").unwrap().1.split("\n\n").next().unwrap();
        assert!(examples.contains(&format!("gauss {command}")));
        shell(examples).text();
        assert!(help.contains("Formula:") || ["", "completions", "man", "schema"].contains(&command.as_str()));
    }
}

#[test]
fn the_manual_has_every_command_and_flag() {
    let manual =
        ["commands", "tables"].map(|page| fs::read_to_string(root().join(format!("docs/{page}.md"))).unwrap()).concat();
    for command in commands() {
        assert!(manual.contains(&format!("gauss {command}")), "{command}");
        let help = gauss(&[&command, "--help"], "");
        let flags = help.text().lines().filter(|line| line.trim_start().starts_with('-'));
        for flag in flags.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--"))) {
            assert!(manual.contains(flag), "{command} {flag}");
        }
    }
}

#[test]
fn the_committed_completions_are_current() {
    let files = [
        ("bash", "gauss.bash"),
        ("zsh", "_gauss"),
        ("fish", "gauss.fish"),
        ("powershell", "_gauss.ps1"),
        ("elvish", "gauss.elv"),
    ];
    for (shell, file) in files {
        let committed = fs::read_to_string(root().join("completions").join(file)).unwrap();
        assert!(gauss(&["completions", shell], "").text() == committed, "run `make completions`");
    }
}

#[test]
fn there_is_a_man_page_for_each_command() {
    let run = shell(
        "gauss man --dir pages; gauss man | cmp - pages/gauss.1; gauss man cdf | cmp - pages/gauss-cdf.1; ls pages",
    );
    assert_eq!(run.text().lines().count(), commands().len() + 1);
    assert!(gauss(&["man", "cdf"], "").text().contains(r"\-\-rtol"));
}

#[test]
fn the_schema_accepts_specs_and_refuses_others() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:spec", gauss(&["schema"], "").json()).unwrap();
    let schema = compiler.compile("urn:spec", &mut schemas).unwrap();
    let is_valid = |spec: &Value| schemas.validate(spec, schema).is_ok();
    let specs = shell(
        r#"cat fixtures/exports/{py_json_*,r_toJSON_{1d*,cov_wt.json,digitsNA.json,named.json}}
        gauss new --names a,b --cov 1e20 | gauss transform --matrix '1,0;1,1e-9' | gauss condition --given 0=1 --noise-var 1e30
        gauss new --dim 2 --structured
        gauss new --factor '1;2;3' --residual 1
        printf 'g,x\na,1\na,2\n' | gauss fit --by g
        echo '{"mean":["1",2],"cov":[[2,null],["1e0",2]],"corr":null,"names":null}'
        echo '{"mean":{"a":0},"cov":{"columns":["a"],"index":["a"],"data":[[1]]}}'
        gauss new --cov 0,1 --structured
        echo '{"Center":[0,0],"SD":[1,2],"correlation":0.5,"note":"x"} {"mean":0,"precision":2} {"mean":[0],"factor":[[1,2]]}'"#,
    );
    assert_eq!(specs.documents().len(), 17);
    for spec in specs.documents() {
        assert!(is_valid(&spec), "{spec}");
        gauss(&["product"], spec.to_string()).text();
    }
    for spec in [
        r#"{"cov":1}"#,
        r#"{"mean":0}"#,
        r#"{"mean":"zero","cov":1}"#,
        r#"{"mean":0,"factor":1,"residual":-1}"#,
        r#"{"mean":0,"cov":-1}"#,
        r#"{"mean":0,"cov":1,"sd":1}"#,
        r#"{"mean":0,"cov":1,"corr":0}"#,
        r#"{"mean":0,"cov":1,"sigma":1}"#,
        r#"{"mean":[0,0],"sd":1,"corr":2}"#,
        r#"{"names":["a","a"],"mean":[0,0],"cov":1}"#,
    ] {
        assert!(!is_valid(&serde_json::from_str(spec).unwrap()), "{spec}");
    }
}

#[test]
fn bash_completes_lists_and_offers_files_only_for_files() {
    let complete = |words: &str| {
        let script = r#"source <(gauss completions bash); compopt() { :; }; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _gauss gauss "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"; echo -n "${COMPREPLY[@]}""#;
        shell(&format!("COMP_WORDS=(gauss {words}); {script}")).text().to_owned()
    };
    assert_eq!(complete("describe --fields mean,s"), "mean,sd");
    assert_eq!(complete("pdf --points fix"), "fixtures");
    assert_eq!(complete("fit --keep fix") + &complete("compare --max fix"), "");
}
