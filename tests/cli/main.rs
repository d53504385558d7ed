//! The binary, driven as a user drives it.

mod arguments;
mod batches;
mod compare;
mod cover;
mod damage;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod long_runs;
#[cfg(unix)]
mod matrices;
mod other_formats;
#[cfg(unix)]
mod outputs;
mod planning;
mod proofs;
mod puzzles;
mod round_trip;
mod shared_data;
mod sheets;
mod slips;
mod soft_bounds;
mod symmetry;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const DLX: &str = env!("CARGO_BIN_EXE_dlx");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A scratch directory with a copy of `examples`, in which commands run.
struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.copy("examples", "examples");
        sandbox
    }

    fn copy(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path().join(to)).unwrap();
        for file in fs::read_dir(Path::new(ROOT).join(from))
            .unwrap()
            .map(Result::unwrap)
        {
            fs::copy(file.path(), self.path().join(to).join(file.file_name())).unwrap();
        }
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.path().join(name).exists()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(if cfg!(target_os = "linux") {
            "env"
        } else {
            DLX
        });
        if cfg!(target_os = "linux") {
            // Whatever runs the tests may ignore these, and the binary would then do so too.
            command.args(["--default-signal=INT,HUP", DLX]);
        }
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        let mut child = self.command(arguments).spawn().unwrap();
        let input = input.as_ref().to_vec();
        let mut stdin = child.stdin.take().unwrap();
        // A command may end without reading all of its input.
        std::thread::spawn(move || stdin.write_all(&input));
        Outcome::of(child)
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.pipe(arguments, "")
    }

    /// Runs a line of shell, in which `dlx` is the binary.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Outcome {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("dlx() {{ \"$0\" \"$@\"; }}; {line}"), DLX])
            .current_dir(self.path());
        Outcome::of(
            shell
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }
}

impl Outcome {
    fn of(child: std::process::Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&output.status);
        #[cfg(not(unix))]
        let signal = None::<i32>;
        // Death by a signal is its number, negated.
        let code = output
            .status
            .code()
            .or(signal.map(|signal| -signal))
            .unwrap();
        Self {
            code,
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// The output of a run that ended with this code, and whose messages hold `said`.
    #[track_caller]
    fn ended(self, code: i32, said: &str) -> String {
        assert!(
            self.code == code && self.err.contains(said),
            "expected exit {code} and {said:?}: {self:#?}"
        );
        self.out
    }

    #[track_caller]
    fn ok(self) -> String {
        self.ended(0, "")
    }
}

fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}

/// Langford pairings as DLX text: 35,584 for 11, 216,288 for 12, and none for 22.
fn langford(n: usize) -> String {
    let items = (1..=n)
        .map(|digit| format!("d{digit} "))
        .chain((0..2 * n).map(|slot| format!("s{slot} ")));
    let options = (1..=n).flat_map(|digit| {
        (0..2 * n - digit - 1).map(move |slot| format!("\nd{digit} s{slot} s{}", slot + digit + 1))
    });
    items.chain(options).collect()
}

/// Latin squares as DLX text: 161,280 of order 5, in 2 classes; and 812,851,200 of order 6, in 12.
fn latin(n: usize) -> String {
    let items = (0..n * n).map(|at| format!("p{0}{1} r{0}{1} c{0}{1} ", at / n, at % n));
    let options = (0..n * n * n)
        .map(|at| format!("\np{0}{1} r{0}{2} c{1}{2}", at / n / n, at / n % n, at % n));
    items.chain(options).collect()
}

/// Euler's 36 officers as DLX text: there is no solution, and no quick way to see that.
fn officers() -> String {
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    let option = |at: usize| {
        let values = [at % 6, at / 6 % 6, at / 36 % 6, at / 216];
        pairs
            .map(|(a, b)| format!("{a}{b}={}{}", values[a], values[b]))
            .join(" ")
    };
    let items = pairs
        .iter()
        .flat_map(|(a, b)| (0..36).map(move |at| format!("{a}{b}={}{} ", at / 6, at % 6)));
    items
        .chain((0..1296).map(|at| format!("\n{}", option(at))))
        .collect()
}

#[cfg(unix)]
fn signal(child: &std::process::Child, name: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}
