//! No file of the user's is lost or changed, and what cannot be written is refused before the work.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::Duration;

use crate::{Sandbox, langford, officers, signal};

const LISTING: &str = "cover solve examples/rota.dlx --all --output";

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    sandbox
        .path()
        .join(name)
        .metadata()
        .unwrap()
        .permissions()
        .mode()
        & 0o777
}

fn names(sandbox: &Sandbox) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(sandbox.path())
        .unwrap()
        .map(|it| it.unwrap().file_name().display().to_string())
        .collect();
    names.sort();
    names
}

#[test]
fn an_input_is_never_written() {
    let sandbox = Sandbox::new();
    let text = langford(4);
    sandbox.write("p", &text);
    sandbox.write("q.partial", &text);
    symlink("p", sandbox.path().join("link")).unwrap();
    for command in [
        "dlx cover solve p --all -o p --checkpoint c",
        "dlx cover solve q.partial --all -o q --checkpoint c",
        "dlx cover count p --checkpoint ./p",
        "dlx cover count -o p < p",
        "dlx cover count --checkpoint p < p",
        "dlx cover count p -o link",
        "dlx cover merge p -o p",
        "dlx sudoku export -o p < p",
        "dlx sudominoku solve examples/puzzles.txt p --puzzle 1 -o p",
        "dlx sudominoku check examples/puzzles.txt --answer p -o p",
        "dlx polyomino export --board 2x2 --pieces p -o p",
        "dlx queens count -o p < p",
    ] {
        sandbox.shell(command).ended(2, "is an input");
        assert_eq!(
            [sandbox.read("p"), sandbox.read("q.partial")],
            [&*text; 2],
            "{command}"
        );
    }
}

#[test]
fn a_file_that_was_handed_over_open_is_added_to() {
    let sandbox = Sandbox::new();
    for to in [
        "/dev/stdout >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/3 3>> log",
        "log >> log",
    ] {
        sandbox.write("log", "old\n");
        sandbox.shell(&format!("dlx queens count 8 -o {to}")).ok();
        assert_eq!(sandbox.read("log"), "old\n92\n", "{to}");
    }
}

#[test]
fn modes_and_links_are_kept() {
    for flags in ["", " --checkpoint c"] {
        let sandbox = Sandbox::new();
        sandbox.write("private", "old");
        fs::set_permissions(
            sandbox.path().join("private"),
            Permissions::from_mode(0o600),
        )
        .unwrap();
        sandbox.run(&format!("{LISTING} private{flags}")).ok();
        assert_eq!(
            (
                mode(&sandbox, "private"),
                sandbox.read("private").split("\n\n").count()
            ),
            (0o600, 57)
        );

        sandbox.write("ordinary", "");
        symlink("examples/new", sandbox.path().join("dangling")).unwrap();
        sandbox
            .run(&format!("{LISTING} dangling{}", flags.replace(" c", " d")))
            .ok();
        assert!(sandbox.path().join("dangling").is_symlink());
        assert_eq!(mode(&sandbox, "examples/new"), mode(&sandbox, "ordinary"));
    }
}

#[test]
fn a_name_that_cannot_be_written_is_refused_before_the_search() {
    let sandbox = Sandbox::new();
    sandbox.write("endless", officers());
    sandbox.write("locked", "old");
    fs::set_permissions(sandbox.path().join("locked"), Permissions::from_mode(0o444)).unwrap();
    symlink("loop", sandbox.path().join("loop")).unwrap();
    let before = names(&sandbox);
    for name in ["locked", &"n".repeat(300), "nowhere/out", "new/", "loop"] {
        for command in [
            "count endless -o",
            "solve endless --all --checkpoint c -o",
            "count endless --checkpoint",
        ] {
            let outcome = sandbox.run(&format!("cover {command} {name} --timeout 20s"));
            assert!(
                outcome.code == 2 && outcome.err.contains(name),
                "{command} {name}: {outcome:?}"
            );
        }
    }
    assert_eq!(
        (sandbox.read("locked"), names(&sandbox)),
        ("old".to_owned(), before)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    sandbox.write("out", "old");
    let mut child = sandbox
        .command("queens solve 30 --all -o out")
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_millis(200));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(
        (&*sandbox.read("out"), names(&sandbox).join(" ")),
        ("old", "examples out".to_owned())
    );
}

#[test]
fn a_signal_ends_the_wait_for_a_fifo() {
    let sandbox = Sandbox::new();
    sandbox.shell("mkfifo fifo").ok();
    for has_reader in [false, true] {
        let mut child = sandbox
            .command("queens solve 30 --all -o fifo")
            .spawn()
            .unwrap();
        let _stalled = has_reader.then(|| fs::File::open(sandbox.path().join("fifo")).unwrap());
        std::thread::sleep(Duration::from_millis(500));
        signal(&child, "TERM");
        assert_eq!(child.wait().unwrap().code(), Some(143));
    }
}

#[test]
fn what_another_split_left_is_noticed() {
    let sandbox = Sandbox::new();
    let split = |queens, dir| {
        sandbox.shell(&format!(
            "dlx queens export {queens} | dlx cover split --jobs 2 --dir {dir}"
        ))
    };
    split(8, "jobs").ok();
    sandbox.shell("for j in jobs/*.job; do dlx cover count $j --checkpoint $j.checkpoint --format json -o $j.result; done").ok();
    split(8, "jobs").ok();
    assert_eq!(
        sandbox
            .shell("rm jobs/*.job; dlx cover merge jobs/*.result")
            .ok(),
        "92\n"
    );
    split(10, "jobs").ended(2, ".checkpoint is left from another split");
    sandbox.shell("rm jobs/*.checkpoint").ok();
    split(10, "jobs").ended(2, ".result is left from another split");
    split(10, "new").ok();
    sandbox
        .shell("mv new/*.job jobs; dlx cover merge jobs/*.result")
        .ended(2, "another split");
}
