//! `compare --with`: the user's own program as a contender.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;
use dlx_puzzles::compare::{Answer, Attempt, Contender};
use dlx_puzzles::{Error, Setup};
use dlx_solver::{Limits, Stop};

use crate::args::PuzzleFiles;
use crate::io::input::{Input, can_block, is_standard};

/// How long it may take to notice a limit.
const MOMENT: Duration = Duration::from_millis(5);
/// How often to look whether a program that has closed its output has ended.
const EXIT_POLL: Duration = Duration::from_micros(100);
/// How long to wait for the standard error of a program that has ended. A child of it may keep that open.
const LAST_WORDS: Duration = Duration::from_millis(100);
/// The most that is kept of what a program prints, for each puzzle. The largest grid takes a few thousand bytes.
const BYTES_FOR_A_PUZZLE: u64 = 1 << 16;

/// How puzzles of one kind are given to a program, and how its answers are judged.
pub trait Protocol<P> {
    /// The puzzles, as a file.
    fn write(&self, puzzles: &[&P]) -> String;
    /// What its output says of each puzzle in turn. It may have too few answers, or too many.
    fn judge(&self, puzzles: &[&P], output: &[u8]) -> Vec<Answer>;
}

#[derive(Args)]
pub struct Programs {
    /// Time and check this program too. It reads the puzzles on standard input, and prints its grids as `solve` does. There is no
    /// shell, but quotes keep words together
    #[arg(long = "with", value_name = "COMMAND", value_parser = program)]
    programs: Vec<Program>,
}

#[derive(Clone)]
struct Program {
    command: String,
    /// At least one.
    words: Vec<String>,
}

fn program(command: &str) -> Result<Program, &'static str> {
    // On Windows a backslash is part of a path.
    let escaped = if cfg!(windows) {
        command.replace('\\', "\\\\")
    } else {
        command.to_owned()
    };
    let words = shlex::split(&escaped).ok_or("a quote is not closed")?;
    if words.is_empty() {
        return Err("expected the name of a program, and any arguments");
    }
    Ok(Program {
        command: command.to_owned(),
        words,
    })
}

impl Programs {
    /// A contender for each program. If the puzzles are the whole of one file, a program reads that file's text.
    /// Otherwise they are written anew.
    pub fn contenders<'a, P>(
        &'a self,
        protocol: &'a impl Protocol<P>,
        files: &PuzzleFiles,
        is_whole: bool,
        setup: &Setup,
    ) -> Result<Vec<Contender<'a, P>>> {
        let contender = |program: &'a Program| {
            let file = if is_whole { only_file(files)? } else { None };
            let setup = setup.clone();
            Ok(Contender::new(&program.command, move |puzzles| {
                let input = file.clone().unwrap_or_else(|| protocol.write(puzzles));
                let mut worker = setup.worker();
                worker.next_puzzles(puzzles.len());
                program.attempt(protocol, puzzles, input, worker.solver.limits())
            }))
        };
        self.programs.iter().map(contender).collect()
    }
}

/// The text of the input, if that is all of one ordinary file, which can be read a second time.
fn only_file(files: &PuzzleFiles) -> Result<Option<String>> {
    let [path] = files.paths()[..] else {
        return Ok(None);
    };
    if files.puzzle.is_some() || is_standard(path) || can_block(path) {
        return Ok(None);
    }
    let text = io::read_to_string(Input::open(path)?.text)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Some(text))
}

/// What a program did.
struct Ending {
    time: Duration,
    output: Vec<u8>,
    /// Its standard error.
    complaints: Receiver<Vec<u8>>,
    status: ExitStatus,
}

impl Program {
    /// Runs the program once on all the puzzles, and judges its output.
    fn attempt<P>(
        &self,
        protocol: &impl Protocol<P>,
        puzzles: &[&P],
        input: String,
        limits: &Limits,
    ) -> Result<Attempt, Error> {
        let start = Instant::now();
        let mut child = self.spawn()?;
        let most_bytes = BYTES_FOR_A_PUZZLE * puzzles.len() as u64;
        let stop = match attend(&mut child, input, most_bytes, start, limits) {
            Ok(ending) => {
                let answers = ending.answers(protocol, puzzles);
                return Ok(Attempt::new(ending.time, None, answers));
            }
            Err(stop) => stop,
        };

        let time = start.elapsed();
        // It may have ended meanwhile.
        let _ = child.kill();
        let _ = child.wait();
        if stop != Stop::Deadline {
            return Err(stop.into());
        }
        let answers = vec![Answer::TimedOut; puzzles.len()];
        Ok(Attempt::new(time, None, answers))
    }

    fn spawn(&self) -> Result<Child, Error> {
        let name = &self.words[0];
        Command::new(name)
            .args(&self.words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| Error::Unrunnable(format!("cannot start {name}: {error}")))
    }
}

impl Ending {
    /// Exactly one answer for each puzzle. It is wrong to print too few, or too many.
    fn answers<P>(&self, protocol: &impl Protocol<P>, puzzles: &[&P]) -> Vec<Answer> {
        let wanted = puzzles.len();
        let mut answers = protocol.judge(puzzles, &self.output);
        if answers.len() < wanted {
            answers.resize(wanted, Answer::Wrong(self.silence_in_words()));
        } else if answers.len() > wanted {
            answers.truncate(wanted);
            if answers
                .iter()
                .all(|answer| matches!(answer, Answer::Checked(_)))
            {
                answers[wanted - 1] =
                    Answer::Wrong("it prints more after this last answer".to_owned());
            }
        }
        answers
    }

    fn silence_in_words(&self) -> String {
        let complaints = self.complaints.recv_timeout(LAST_WORDS).unwrap_or_default();
        let complaints = String::from_utf8_lossy(&complaints);
        let said = match complaints.lines().rfind(|line| !line.trim().is_empty()) {
            Some(last_line) => format!(", after it said {:?}", last_line.trim()),
            None => String::new(),
        };
        format!("it prints no answer, and ends with {}{said}", self.status)
    }
}

/// Feeds a program, and waits for its end. It has a thread for each of its streams, so that none can hold up another.
fn attend(
    child: &mut Child,
    input: String,
    most_bytes: u64,
    start: Instant,
    limits: &Limits,
) -> Result<Ending, Stop> {
    let mut stdin = child.stdin.take().expect("it is piped");
    let stdout = child.stdout.take().expect("it is piped");
    let stderr = child.stderr.take().expect("it is piped");

    // A program need not read all of its input.
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    let printed = collect(stdout, most_bytes, Excess::Refused);
    let complaints = collect(stderr, most_bytes, Excess::Skipped);

    let output = loop {
        match printed.recv_timeout(MOMENT) {
            Err(RecvTimeoutError::Timeout) => limits.check(0)?,
            output => break output.unwrap_or_default(),
        }
    };
    let time = start.elapsed();

    loop {
        if let Ok(Some(status)) = child.try_wait() {
            return Ok(Ending {
                time,
                output,
                complaints,
                status,
            });
        }
        limits.check(0)?;
        thread::sleep(EXIT_POLL);
    }
}

/// What becomes of the part of a stream that is too much to keep.
#[derive(PartialEq)]
enum Excess {
    /// It is read and thrown away, so that the program can go on.
    Skipped,
    /// The stream is closed.
    Refused,
}

/// Reads the start of a stream, on a thread of its own.
fn collect(
    mut stream: impl Read + Send + 'static,
    most_bytes: u64,
    excess: Excess,
) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // What was read before a failure is judged like any other output.
        let _ = stream.by_ref().take(most_bytes).read_to_end(&mut bytes);
        if excess == Excess::Skipped {
            let _ = io::copy(&mut stream, &mut io::sink());
        }
        sender.send(bytes)
    });
    receiver
}
