//! The commands in the README, the docs and every `--help` run as they are written.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{DLX, ROOT, Sandbox};

/// Runs a shell command with `dlx` on the path, and gives its exit code and both its streams as one.
fn shell(sandbox: &Sandbox, command: &str) -> (Option<i32>, String) {
    let path = format!(
        "{}:{}",
        Path::new(DLX).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .env("PATH", path)
        .current_dir(sandbox.path())
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

/// Runs the blocks of a page that are in this language, and gives the number of their commands. In those, `$ ` starts a command and the
/// rest is its output, where `...` stands for any lines and `[..]` for any part of one. A `text` block with a name is a file.
fn run_blocks(page: &Path, language: &str) -> usize {
    let text = fs::read_to_string(page).unwrap();
    let sandbox = Sandbox::new();
    let mut commands = 0;
    for (name, rest) in text
        .split("```text ")
        .skip(1)
        .filter_map(|rest| rest.split_once('\n'))
    {
        sandbox.write(name, rest.split("```").next().unwrap());
    }
    for block in text
        .split(&format!("```{language}"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
    {
        for step in format!("{block}$ ")
            .split("\n$ ")
            .filter(|step| !step.is_empty())
        {
            let (command, expected) = step
                .split_once('\n')
                .map_or((step, String::new()), |(command, output)| {
                    (command, format!("{output}\n"))
                });
            snapbox::Assert::new().normalize_paths(false).eq(
                format!("$ {command}\n{}", shell(&sandbox, command).1),
                format!("$ {command}\n{expected}"),
            );
            commands += 1;
        }
    }
    commands
}

#[test]
fn console_blocks_show_what_really_happens() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let commands: usize = pages
        .chain([Path::new(ROOT).join("README.md")])
        .map(|page| run_blocks(&page, "console"))
        .sum();
    assert!(commands > 20, "only {commands} commands were found");
}

#[test]
#[ignore = "needs veripb on the path"]
fn the_verdicts_on_proofs_are_the_checkers() {
    assert!(run_blocks(&Path::new(ROOT).join("docs/commands.md"), "shell-session") > 2);
}

#[test]
fn every_help_has_an_example_that_works() {
    let sandbox = Sandbox::new();
    let mut pending = vec!["dlx".to_owned()];
    let prepare = "dlx cover split examples/rota.dlx --jobs 4 --dir jobs && for job in jobs/*.job; do dlx cover count $job --format json -o ${job%.job}.result; done";
    assert_eq!(shell(&sandbox, prepare).0, Some(0));
    while let Some(command) = pending.pop() {
        let help = shell(&sandbox, &format!("{command} --help")).1;
        let section = |title: &str| {
            help.split(title)
                .nth(1)
                .unwrap_or("")
                .lines()
                .skip(1)
                .take_while(|line| !line.is_empty())
                .map(str::trim)
                .collect::<Vec<_>>()
        };
        let verbs = section("\nCommands")
            .into_iter()
            .filter_map(|line| line.split(' ').next())
            .filter(|&verb| verb != "help");
        pending.extend(verbs.map(|verb| format!("{command} {verb}")));
        assert!(!section("\nExample").is_empty(), "{command} has no example");
        for example in section("\nExample") {
            let (code, output) = shell(&sandbox, example);
            assert!(
                code == Some(0) && example.contains(&command),
                "{example}: {output}"
            );
        }
    }
}
