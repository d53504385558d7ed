//! Which problems each peer is measured on, and how both sides are run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::Arguments;
use crate::process::{Contender, DLX, Reader, after, before, made, output_of};

/// Families with exact items only, then those with multiplicities. The quick set has the first few.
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
const MULTIPLE: [&str; 2] = ["three-in-line 9", "queen-domination 9 5"];
const RECURRING: [&str; 3] = ["dominoes 12 12", "partitions 14", "y-tiling 10 20"];
const PRICED: [&str; 6] = [
    "priced queens 22",
    "priced assignment 40",
    "priced assignment 60",
    "priced dominoes 14 14",
    "priced pentominoes 6 10",
    "priced y-tiling 10 20",
];
const QUICK_SECONDS: u32 = 8;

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
    /// Adds a case, or its peers if the suite has that case already.
    pub fn add(&mut self, case: Case) {
        match self.cases.iter_mut().find(|it| it.name == case.name) {
            Some(known) => known.theirs.extend(case.theirs),
            None => self.cases.push(case),
        }
    }
}

pub struct Case {
    pub name: String,
    /// The peers by name, of which the fastest counts.
    pub theirs: Vec<(String, Contender)>,
    pub ours: Contender,
}

const OUTPUT: Reader = |out, _| Some(out.to_owned());
const SOLUTIONS: Reader = |_, err| before(err, "solution").map(str::to_owned);

fn dlx(arguments: &[&'static str], input: &Path, answer: Reader) -> Contender {
    let arguments = [arguments, &["--threads", "1", "--stats"]].concat();
    Contender {
        program: DLX.into(),
        arguments,
        inputs: vec![input.to_owned()],
        answer,
    }
}

pub fn of(peer: Peer, program: &Path, arguments: &Arguments, scratch: &Path) -> Result<Vec<Suite>> {
    let files = Files { arguments, scratch };
    let name = clap::ValueEnum::to_possible_value(&peer)
        .context("every peer has a name")?
        .get_name()
        .to_owned();
    let suite = |what: &str,
                 files: Vec<PathBuf>,
                 (flags, theirs): (&[&'static str], Reader),
                 (command, ours): (&[&'static str], Reader)| {
        let case = |file: &PathBuf| Case {
            name: file
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            theirs: vec![(
                name.clone(),
                Contender {
                    program: program.to_owned(),
                    arguments: flags.to_vec(),
                    inputs: vec![file.clone()],
                    answer: theirs,
                },
            )],
            ours: dlx(command, file, ours),
        };
        Suite {
            title: format!("{name}: {what}"),
            cases: files.iter().map(case).collect(),
        }
    };
    let mut suites = match peer {
        Peer::Ssxcc
        | Peer::Wtd
        | Peer::Frb
        | Peer::Dlx2
        | Peer::Ssmcc
        | Peer::MccWtd
        | Peer::MccFrb
        | Peer::Dlx3 => {
            let is_links = matches!(peer, Peer::Dlx2 | Peer::Dlx3);
            let multiple = matches!(peer, Peer::Ssmcc | Peer::MccWtd | Peer::MccFrb | Peer::Dlx3);
            let method = if arguments.any_method {
                "auto"
            } else {
                "search"
            };
            let command = [
                "cover",
                "count",
                "--method",
                method,
                "--engine",
                if is_links { "links" } else { "auto" },
            ];
            let suite = |what, files| suite(what, files, (&[], SOLUTIONS), (&command, OUTPUT));
            let his = suite("Knuth's files", files.knuths(multiple)?);
            let mut suites = vec![if is_links {
                his
            } else {
                Suite {
                    title: KNUTH.to_owned(),
                    ..his
                }
            }];
            if is_links || matches!(peer, Peer::Ssxcc | Peer::Ssmcc) {
                let (families, quick) = if multiple {
                    (&MULTIPLE[..], 1)
                } else {
                    (&EXACT[..], 7)
                };
                suites.push(suite(
                    "classic families",
                    files.made(if arguments.quick {
                        &families[..quick]
                    } else {
                        families
                    })?,
                ));
                suites.push(suite("untuned families", files.untuned(multiple)?));
            }
            suites.push(suite("your files", arguments.files.clone()));
            suites
        }
        Peer::Dlx6 => vec![suite(
            "counting without listing",
            files.made(&RECURRING)?,
            (&[], SOLUTIONS),
            (&["cover", "count"], OUTPUT),
        )],
        Peer::Dlx5 => {
            let [theirs, ours]: [Reader; 2] = [
                |_, err| after(err, "$").map(str::to_owned),
                |out, _| after(out, "| cost").map(str::to_owned),
            ];
            vec![suite(
                "the cheapest cover",
                files.made(&PRICED)?,
                (&[], theirs),
                (&["cover", "cheapest"], ours),
            )]
        }
        Peer::Tdoku => {
            let grids: Reader = |out, _| {
                out.lines()
                    .map(|line| Some(format!("{}\n", line.rsplit_once(':')?.1)))
                    .collect()
            };
            vec![suite(
                "Sudoku",
                files.repeated(&[
                    ("sudoku/hardest-1106.txt", 11),
                    ("sudoku/top1465.txt", 3),
                    ("sudoku/17-clue.txt", 1),
                ])?,
                (&["1"], grids),
                (&["sudoku", "solve"], OUTPUT),
            )]
        }
        Peer::Polycube => {
            let count: Reader = |out, _| after(out, "\nSOLUTIONS=").map(str::to_owned);
            let ours = ["polyomino", "count", "--board", "6x10", "--distinct"];
            let file = files.write("pentominoes 6x10.def", &polycube_puzzle())?;
            vec![suite(
                "distinct tilings",
                vec![file],
                (&["-r", "-V", "-b11", "-q", "-i"], count),
                (&ours, OUTPUT),
            )]
        }
        Peer::Sudominoku => {
            vec![suite(
                "whole files",
                files.repeated(&[("sudominoku/contest.in", 4), ("sudominoku/ten.in", 4)])?,
                (&[], OUTPUT),
                (&["sudominoku", "solve"], OUTPUT),
            )]
        }
    };
    if peer == Peer::Ssxcc {
        suites.extend(files.sparse_tilings(program)?);
    }
    suites.retain(|suite| !suite.cases.is_empty());
    Ok(suites)
}

/// The pentominoes and a 6x10 board, as polycube reads them.
fn polycube_puzzle() -> String {
    let pieces = dlx_polyomino::Piece::pentominoes()
        .into_iter()
        .map(|piece| {
            let cells = Vec::from_iter(
                piece
                    .shape()
                    .cells()
                    .iter()
                    .map(|(row, column)| format!("{column} {row} 0")),
            );
            format!(
                "C:name={}:type=M:layout={}\n",
                piece.name(),
                cells.join(", ")
            )
        });
    format!("D:xDim=10:yDim=6:zDim=1\n{}~D\n", String::from_iter(pieces))
}

struct Files<'a> {
    arguments: &'a Arguments,
    scratch: &'a Path,
}

impl Files<'_> {
    fn data(&self, names: &[&str]) -> Vec<PathBuf> {
        self.arguments
            .data
            .iter()
            .flat_map(|data| names.iter().map(|name| data.join(name)))
            .collect()
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        Ok(fs::write(&path, text).map(|()| path)?)
    }

    /// Files of puzzles, each so many times over, so that starting a process counts for little.
    fn repeated(&self, files: &[(&str, usize)]) -> Result<Vec<PathBuf>> {
        let repeat = |data: &PathBuf, &(name, times): &(&str, usize)| {
            let text = fs::read_to_string(data.join(name))?;
            // A lone 0 ends a contest's file.
            let puzzles = text
                .strip_suffix("\n0\n")
                .map_or(text.clone(), |it| format!("{it}\n"));
            self.write(
                &name.replace('/', " "),
                &(puzzles.repeat(times - 1) + &text),
            )
        };
        self.arguments
            .data
            .iter()
            .flat_map(|data| files.iter().map(|file| repeat(data, file)))
            .collect()
    }

    /// Those of Knuth's files that have multiplicities, or those that have none.
    fn knuths(&self, multiple: bool) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for directory in self.data(&["cover/knuth", "cover/knuth-long"]) {
            for row in fs::read_to_string(directory.join("expected.tsv"))?
                .lines()
                .skip(1)
            {
                let row = Vec::from_iter(row.split('\t'));
                let file = directory.join(row[0]);
                let seconds = row.get(3).and_then(|seconds| seconds.parse::<u32>().ok());
                let problem = dlx_solver::format::read(&fs::read(&file)?[..])?.into_problem();
                let has_multiples = problem.items().any(|item| {
                    problem
                        .multiplicity(item)
                        .is_some_and(|times| times != (1..=1))
                });
                let is_quick = seconds.is_some_and(|seconds| seconds <= QUICK_SECONDS);
                files.extend(
                    (has_multiples == multiple && (is_quick || !self.arguments.quick))
                        .then_some(file),
                );
            }
        }
        Ok(files)
    }

    fn untuned(&self, multiple: bool) -> Result<Vec<PathBuf>> {
        match multiple {
            _ if self.arguments.quick => Ok(Vec::new()),
            true => self.made(&["regular-digraphs 8 2"]),
            false => self.made(&["edge-colourings 8", "costas 11"]),
        }
    }

    fn made(&self, names: &[&str]) -> Result<Vec<PathBuf>> {
        names
            .iter()
            .map(|name| self.write(&format!("{name}.dlx"), &made(name)?))
            .collect()
    }

    /// The tilings of the sparse puzzles: the peer gets their exported rows.
    fn sparse_tilings(&self, program: &Path) -> Result<Option<Suite>> {
        let Some(file) = self
            .data(&["sudominoku/sparse.in"])
            .pop()
            .filter(|_| !self.arguments.quick)
        else {
            return Ok(None);
        };
        let puzzles = sudominoku::parse(&fs::read(&file)?[..])
            .map(|puzzle| Ok(puzzle?.to_string()))
            .collect::<Result<Vec<String>>>()?;
        let count = puzzles.len();
        let puzzles = self.write("sparse.in", &puzzles.concat())?;
        let export = |number: usize| {
            let rows = output_of(
                Command::new(DLX)
                    .args(["sudominoku", "export", "--puzzle", &number.to_string()])
                    .arg(&puzzles),
            )?;
            self.write(&format!("sparse{number}.dlx"), &rows)
        };
        let theirs = Contender {
            program: program.to_owned(),
            arguments: Vec::new(),
            inputs: (1..=count).map(export).collect::<Result<_>>()?,
            answer: SOLUTIONS,
        };
        let ours = dlx(&["sudominoku", "count", "--tilings"], &puzzles, OUTPUT);
        Ok(Some(Suite {
            title: "ssxcc: Su-domino-ku tilings".to_owned(),
            cases: vec![Case {
                name: "sparse".to_owned(),
                theirs: vec![("ssxcc".to_owned(), theirs)],
                ours,
            }],
        }))
    }
}
