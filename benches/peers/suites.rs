//! Which problems each peer is measured on, and how both sides are run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::Arguments;
use crate::files::Files;
use crate::inputs::stem;
use crate::process::{Contender, DLX, Reader, after, before, output_of};

/// Families with exact items only.
const EXACT: [&str; 9] = [
    "queens 14",
    "langford 12",
    "transversals 13",
    "partitions 12",
    "dominoes 8 8",
    "grid-colourings 5 6 3",
    "pentominoes 2 5 6",
    "pentominoes 6 10",
    "y-tiling 10 20",
];
/// Families with multiplicities.
const MULTIPLE: [&str; 2] = ["three-in-line 9", "queen-domination 9 5"];
/// The quick set has so many from the start of each of those lists.
const QUICK_EXACT: usize = 7;
const QUICK_MULTIPLE: usize = 1;
/// Families in which the same subproblems come up again and again.
const RECURRING: [&str; 3] = ["dominoes 12 12", "partitions 14", "y-tiling 10 20"];
const PRICED: [&str; 6] = [
    "priced queens 22",
    "priced assignment 40",
    "priced assignment 60",
    "priced dominoes 14 14",
    "priced pentominoes 6 10",
    "priced y-tiling 10 20",
];

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Peer {
    Ssxcc,
    Ssmcc,
    /// The WTD and FRB variants of SSXCC-BINARY, and of SSMCC
    Wtd,
    Frb,
    MccWtd,
    MccFrb,
    Dlx2,
    Dlx3,
    Dlx5,
    Dlx6,
    /// A program that reads Sudokus, one a line, and prints `puzzle:count:solution`; it is passed `1` as its limit
    Tdoku,
    /// A program that solves a Su-domino-ku file as the contest asks
    Sudominoku,
    /// Matthew Busche's polycube
    Polycube,
}

/// The title of the one suite that Knuth's search programs share, and in which the fastest on each file counts.
pub const KNUTH: &str = "the best of Knuth's variants: his files";

pub struct Suite {
    pub title: String,
    pub cases: Vec<Case>,
}

impl Suite {
    /// Adds the cases of another suite. Of a case that is here already, it adds the peers.
    pub fn join(&mut self, other: Self) {
        for case in other.cases {
            match self.cases.iter_mut().find(|known| known.name == case.name) {
                Some(known) => known.theirs.extend(case.theirs),
                None => self.cases.push(case),
            }
        }
    }
}

pub struct Case {
    pub name: String,
    /// The peers, of which the fastest counts.
    pub theirs: Vec<Rival>,
    pub ours: Contender,
}

/// One peer on one case.
pub struct Rival {
    pub name: String,
    pub contender: Contender,
}

const OUTPUT: Reader = |out, _| Some(out.to_owned());
const SOLUTIONS: Reader = |_, err| before(err, "solution").map(str::to_owned);

/// The arguments of a program, and how to read its answer.
#[derive(Clone, Copy)]
struct Call<'a> {
    arguments: &'a [&'static str],
    answer: Reader,
}

impl<'a> Call<'a> {
    fn new(arguments: &'a [&'static str], answer: Reader) -> Self {
        Self { arguments, answer }
    }
}

fn dlx(call: Call, input: &Path) -> Contender {
    Contender {
        program: DLX.into(),
        arguments: [call.arguments, &["--threads", "1", "--stats"]].concat(),
        inputs: vec![input.to_owned()],
        answer: call.answer,
    }
}

/// The suites of a peer, without those for which there are no files.
pub fn of(peer: Peer, program: &Path, arguments: &Arguments, scratch: &Path) -> Result<Vec<Suite>> {
    let value = clap::ValueEnum::to_possible_value(&peer).context("every peer has a name")?;
    let maker = SuiteMaker {
        name: value.get_name(),
        program,
        arguments,
        files: Files { arguments, scratch },
    };

    let mut suites = match peer {
        Peer::Ssxcc | Peer::Wtd | Peer::Frb | Peer::Dlx2 => maker.searches(peer, false)?,
        Peer::Ssmcc | Peer::MccWtd | Peer::MccFrb | Peer::Dlx3 => maker.searches(peer, true)?,
        Peer::Dlx6 => vec![maker.counts()?],
        Peer::Dlx5 => vec![maker.cheapest_covers()?],
        Peer::Tdoku => vec![maker.sudokus()?],
        Peer::Polycube => vec![maker.distinct_tilings()?],
        Peer::Sudominoku => vec![maker.sudominokus()?],
    };
    if peer == Peer::Ssxcc
        && !arguments.quick
        && let Some(data) = &arguments.data
    {
        suites.push(maker.sparse_tilings(data)?);
    }
    suites.retain(|suite| !suite.cases.is_empty());
    Ok(suites)
}

/// Makes the suites of one peer.
struct SuiteMaker<'a> {
    name: &'a str,
    program: &'a Path,
    arguments: &'a Arguments,
    files: Files<'a>,
}

impl SuiteMaker<'_> {
    fn rival(&self, call: Call, inputs: Vec<PathBuf>) -> Rival {
        Rival {
            name: self.name.to_owned(),
            contender: Contender {
                program: self.program.to_owned(),
                arguments: call.arguments.to_vec(),
                inputs,
                answer: call.answer,
            },
        }
    }

    /// A suite with a case for each file.
    fn suite(&self, what: &str, files: &[PathBuf], theirs: Call, ours: Call) -> Suite {
        let case = |file: &PathBuf| Case {
            name: stem(file),
            theirs: vec![self.rival(theirs, vec![file.clone()])],
            ours: dlx(ours, file),
        };
        Suite {
            title: format!("{}: {what}", self.name),
            cases: files.iter().map(case).collect(),
        }
    }

    /// The suites of Knuth's programs that visit every solution.
    fn searches(&self, peer: Peer, with_multiplicities: bool) -> Result<Vec<Suite>> {
        let is_links = matches!(peer, Peer::Dlx2 | Peer::Dlx3);
        let is_variant = matches!(peer, Peer::Wtd | Peer::Frb | Peer::MccWtd | Peer::MccFrb);
        let method = if self.arguments.any_method {
            "auto"
        } else {
            "search"
        };
        let engine = if is_links { "links" } else { "auto" };
        let command = ["cover", "count", "--method", method, "--engine", engine];
        let theirs = Call::new(&[], SOLUTIONS);
        let ours = Call::new(&command, OUTPUT);

        let his_files = self.files.knuths(with_multiplicities)?;
        let mut his = self.suite("Knuth's files", &his_files, theirs, ours);
        if !is_links {
            his.title = KNUTH.to_owned();
        }

        let mut suites = vec![his];
        if !is_variant {
            let classic = self.files.made(self.classic(with_multiplicities))?;
            let untuned = self.files.made(self.untuned(with_multiplicities))?;
            suites.push(self.suite("classic families", &classic, theirs, ours));
            suites.push(self.suite("untuned families", &untuned, theirs, ours));
        }
        suites.push(self.suite("your files", &self.arguments.files, theirs, ours));
        Ok(suites)
    }

    fn classic(&self, with_multiplicities: bool) -> &'static [&'static str] {
        match (with_multiplicities, self.arguments.quick) {
            (false, false) => &EXACT,
            (false, true) => &EXACT[..QUICK_EXACT],
            (true, false) => &MULTIPLE,
            (true, true) => &MULTIPLE[..QUICK_MULTIPLE],
        }
    }

    fn untuned(&self, with_multiplicities: bool) -> &'static [&'static str] {
        if self.arguments.quick {
            &[]
        } else if with_multiplicities {
            &["regular-digraphs 8 2"]
        } else {
            &["edge-colourings 8", "costas 11"]
        }
    }

    fn counts(&self) -> Result<Suite> {
        let files = self.files.made(&RECURRING)?;
        let theirs = Call::new(&[], SOLUTIONS);
        let ours = Call::new(&["cover", "count"], OUTPUT);
        Ok(self.suite("counting without listing", &files, theirs, ours))
    }

    fn cheapest_covers(&self) -> Result<Suite> {
        let their_cost: Reader = |_, err| after(err, "$").map(str::to_owned);
        let our_cost: Reader = |out, _| after(out, "| cost").map(str::to_owned);
        let files = self.files.made(&PRICED)?;
        let theirs = Call::new(&[], their_cost);
        let ours = Call::new(&["cover", "cheapest"], our_cost);
        Ok(self.suite("the cheapest cover", &files, theirs, ours))
    }

    fn sudokus(&self) -> Result<Suite> {
        let grids: Reader = |out, _| {
            let mut grids = String::new();
            for line in out.lines() {
                let (_, grid) = line.rsplit_once(':')?;
                grids += &format!("{grid}\n");
            }
            Some(grids)
        };
        let files = self.files.repeated(&[
            ("sudoku/hardest-1106.txt", 11),
            ("sudoku/top1465.txt", 3),
            ("sudoku/17-clue.txt", 1),
        ])?;
        let theirs = Call::new(&["1"], grids);
        let ours = Call::new(&["sudoku", "solve"], OUTPUT);
        Ok(self.suite("Sudoku", &files, theirs, ours))
    }

    fn distinct_tilings(&self) -> Result<Suite> {
        let count: Reader = |out, _| after(out, "\nSOLUTIONS=").map(str::to_owned);
        let file = self.files.polycube_puzzle()?;
        let theirs = Call::new(&["-r", "-V", "-b11", "-q", "-i"], count);
        let ours = Call::new(
            &["polyomino", "count", "--board", "6x10", "--distinct"],
            OUTPUT,
        );
        Ok(self.suite("distinct tilings", &[file], theirs, ours))
    }

    fn sudominokus(&self) -> Result<Suite> {
        let files = self
            .files
            .repeated(&[("sudominoku/contest.in", 4), ("sudominoku/ten.in", 4)])?;
        let theirs = Call::new(&[], OUTPUT);
        let ours = Call::new(&["sudominoku", "solve"], OUTPUT);
        Ok(self.suite("whole files", &files, theirs, ours))
    }

    /// The tilings of the sparse puzzles: the peer gets their exported rows.
    fn sparse_tilings(&self, data: &Path) -> Result<Suite> {
        let text = fs::read(data.join("sudominoku/sparse.in"))?;
        let mut puzzles = Vec::new();
        for puzzle in sudominoku::parse(&text[..]) {
            puzzles.push(puzzle?.to_string());
        }
        let file = self.files.write("sparse.in", &puzzles.concat())?;

        let mut exports = Vec::new();
        for number in 1..=puzzles.len() {
            let rows = output_of(
                Command::new(DLX)
                    .args(["sudominoku", "export", "--puzzle", &number.to_string()])
                    .arg(&file),
            )?;
            exports.push(self.files.write(&format!("sparse{number}.dlx"), &rows)?);
        }

        let theirs = Call::new(&[], SOLUTIONS);
        let ours = Call::new(&["sudominoku", "count", "--tilings"], OUTPUT);
        let case = Case {
            name: "sparse".to_owned(),
            theirs: vec![self.rival(theirs, exports)],
            ours: dlx(ours, &file),
        };
        Ok(Suite {
            title: format!("{}: Su-domino-ku tilings", self.name),
            cases: vec![case],
        })
    }
}
