//! The commands in the README, the docs and every `--help` run as they are written, and the links
//! lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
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

/// The README, the changelog and every page of the manual.
fn pages() -> Vec<PathBuf> {
    let root = Path::new(ROOT);
    let mut pages = vec![root.join("README.md"), root.join("CHANGELOG.md")];
    let mut directories = vec![root.join("docs")];
    while let Some(directory) = directories.pop() {
        for entry in fs::read_dir(directory).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                directories.push(path);
            } else if path.extension().is_some_and(|extension| extension == "md") {
                pages.push(path);
            }
        }
    }
    pages
}

/// What can follow the `#` in a link to this page.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let mut words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        words.replace(' ', "-")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut links = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for rest in text.split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if link.starts_with("https:") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            assert!(target.exists(), "{}: {link}", page.display());
            if !anchor.is_empty() {
                let is_there = anchors(&target).iter().any(|known| known == anchor);
                assert!(is_there, "{}: {link}", page.display());
            }
            links += 1;
        }
    }
    assert!(links > 100, "only {links} links were found");
}

#[test]
fn console_blocks_show_what_really_happens() {
    let commands: usize = pages().iter().map(|page| run_blocks(page, "console")).sum();
    assert!(commands > 20, "only {commands} commands were found");
}

#[test]
#[ignore = "needs veripb on the path"]
fn the_verdicts_on_proofs_are_the_checkers() {
    assert!(run_blocks(&Path::new(ROOT).join("docs/proofs.md"), "shell-session") > 2);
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
