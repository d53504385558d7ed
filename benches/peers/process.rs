//! Timing one whole process, and reading its answer and its nodes from what it prints.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

pub const DLX: &str = env!("CARGO_BIN_EXE_dlx");

/// Takes the answer from a program's standard output and standard error.
pub type Reader = fn(&str, &str) -> Option<String>;

pub struct Contender {
    pub program: PathBuf,
    pub arguments: Vec<&'static str>,
    /// It runs once on each of these, as standard input, and its times and answers are added up.
    pub inputs: Vec<PathBuf>,
    pub answer: Reader,
}

pub struct Outcome {
    pub seconds: f64,
    pub nodes: Option<u64>,
    /// `None` if it ran out of time.
    pub answer: Option<String>,
}

/// The word before the first one that starts with `label`.
pub fn before<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let words = text.split_whitespace();
    words
        .clone()
        .zip(words.skip(1))
        .find(|(_, next)| next.starts_with(label))
        .map(|(word, _)| word)
}

/// The word after the last one that is `label`.
pub fn after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.rsplit_once(label)?.1.split_whitespace().next()
}

impl Contender {
    pub fn run(&self, limit: Duration, scratch: &Path) -> Result<Outcome> {
        let mut outcome = Outcome {
            seconds: 0.0,
            nodes: None,
            answer: Some(String::new()),
        };
        for input in &self.inputs {
            let [out, err] = ["out", "err"].map(|name| scratch.join(name));
            let mut command = Command::new(&self.program);
            command
                .args(&self.arguments)
                .stdin(File::open(input)?)
                .stdout(File::create(&out)?)
                .stderr(File::create(&err)?);
            let start = Instant::now();
            let mut child = command
                .spawn()
                .with_context(|| format!("cannot run {}", self.program.display()))?;
            while child.try_wait()?.is_none() {
                if start.elapsed() > limit {
                    child.kill().and_then(|()| child.wait())?;
                    return Ok(Outcome {
                        seconds: outcome.seconds + limit.as_secs_f64(),
                        nodes: None,
                        answer: None,
                    });
                }
                // Looking this often adds at most a part in five hundred.
                std::thread::sleep(start.elapsed() / 500);
            }
            outcome.seconds += start.elapsed().as_secs_f64();
            let out = fs::read_to_string(out)?;
            let err = String::from_utf8_lossy(&fs::read(err)?).into_owned();
            let answer = (self.answer)(&out, &err).with_context(|| {
                format!("{} gave no answer: {err:.300}", self.program.display())
            })?;
            outcome.answer = outcome.answer.map(|earlier| earlier + answer.trim() + "\n");
            let nodes = after(&err, "nodes:")
                .or_else(|| before(&err, "search"))
                .or_else(|| before(&err, "nodes"));
            outcome.nodes = nodes
                .and_then(|nodes| nodes.parse::<u64>().ok())
                .map(|nodes| nodes + outcome.nodes.unwrap_or(0));
        }
        Ok(outcome)
    }
}

/// The problem with a name such as `queens 8`.
pub fn made(name: &str) -> Result<String> {
    dlx_families::make(name).with_context(|| format!("there is no problem `{name}`"))
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
