//! Timing one whole process, and reading its answer and its nodes from what it prints.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

pub const DLX: &str = env!("CARGO_BIN_EXE_dlx");

/// Takes the answer from a program's standard output and standard error.
pub type Reader = fn(&str, &str) -> Option<String>;

/// A program, and how to run it on one problem.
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
    let words = Vec::from_iter(text.split_whitespace());
    let pair = words.windows(2).find(|pair| pair[1].starts_with(label))?;
    Some(pair[0])
}

/// The word after the last place where `label` stands.
pub fn after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (_, rest) = text.rsplit_once(label)?;
    rest.split_whitespace().next()
}

/// The nodes of a search, in any of the forms in which the programs report them.
fn nodes_in(err: &str) -> Option<u64> {
    let word = after(err, "nodes:")
        .or_else(|| before(err, "search"))
        .or_else(|| before(err, "nodes"))?;
    word.parse().ok()
}

impl Contender {
    /// The limit is for each of the inputs.
    pub fn run(&self, limit: Duration, scratch: &Path) -> Result<Outcome> {
        let out_file = scratch.join("out");
        let err_file = scratch.join("err");
        let mut seconds = 0.0;
        let mut nodes = None;
        let mut answers = String::new();
        for input in &self.inputs {
            let mut command = Command::new(&self.program);
            command
                .args(&self.arguments)
                .stdin(File::open(input)?)
                .stdout(File::create(&out_file)?)
                .stderr(File::create(&err_file)?);
            let Some(taken) = self.time(&mut command, limit)? else {
                return Ok(Outcome {
                    seconds: seconds + limit.as_secs_f64(),
                    nodes: None,
                    answer: None,
                });
            };
            seconds += taken.as_secs_f64();

            let out = fs::read_to_string(&out_file)?;
            let err = String::from_utf8_lossy(&fs::read(&err_file)?).into_owned();
            let answer = (self.answer)(&out, &err).with_context(|| {
                format!("{} gave no answer: {err:.300}", self.program.display())
            })?;
            answers += answer.trim();
            answers += "\n";
            nodes = nodes_in(&err).map(|more| nodes.unwrap_or(0) + more);
        }
        Ok(Outcome {
            seconds,
            nodes,
            answer: Some(answers),
        })
    }

    /// How long the command takes, or `None` if it had to be stopped.
    fn time(&self, command: &mut Command, limit: Duration) -> Result<Option<Duration>> {
        let start = Instant::now();
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot run {}", self.program.display()))?;
        while child.try_wait()?.is_none() {
            if start.elapsed() > limit {
                child.kill()?;
                child.wait()?;
                return Ok(None);
            }
            // Looking this often adds at most a part in five hundred.
            std::thread::sleep(start.elapsed() / 500);
        }
        Ok(Some(start.elapsed()))
    }
}

/// The standard output of a command, which must succeed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
