//! `dlx sudominoku hint`.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use dlx_sudoku::Layout;
use serde_json::{Value, json};
use sudominoku::{Cell, Conclusion, Hints, Pair, Verdict};

use super::family::{PLAIN, dominoes_json};
use crate::args::{Files, Out, Search};
use crate::exit::Exit;
use crate::io::output::json_line;
use crate::puzzles::{Seat, Style, for_each_puzzle, record};
use crate::run::Run;
use crate::sudoku::grid_json;

#[derive(Args)]
pub struct Hint {
    /// Print every step to the end, and then the grid
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    out: Out,
}

impl Hint {
    pub fn run(self) -> Result<Exit> {
        let Self { all, files, search, out } = self;
        let (json, style) = (out.is_json(), Style::Headed.or_json(out.is_json()));
        Run::with(search, &out.to, |run, output| {
            for_each_puzzle(
                (run, output),
                super::read(&files),
                style,
                || Seat::new(&PLAIN, run),
                |seat, number, puzzle, page| {
                    seat.worker.next_puzzle();
                    match seat.verdict(puzzle)? {
                        Verdict::Unique(_) => {}
                        Verdict::NoSolution => {
                            return style.status(page, number, "no solution").map(|()| Exit::No);
                        }
                        Verdict::Multiple(..) => {
                            page.note(&format!("puzzle {number}: it has several grids, so no steps lead to the one solution\n"));
                            return style.status(page, number, "multiple").map(|()| Exit::No);
                        }
                    }
                    let (mut hints, mut steps) = (Hints::new(puzzle), Vec::new());
                    while (all || steps.is_empty())
                        && let Some(hint) = hints.step(&mut seat.worker.solver)?
                    {
                        steps.push(hint);
                    }
                    if !json {
                        writeln!(page, "Puzzle {number}")?;
                    }
                    for (sudominoku::Hint { rule, conclusion, text, .. }, step) in steps.iter().zip(1..) {
                        let grade = rule.grade().to_string();
                        if json {
                            let more = json!({ "step": step, "rule": rule.to_string(), "grade": grade, "text": text, "conclusion": conclusion_json(conclusion) });
                            json_line(page, &record(number, "hint", more))?;
                        } else {
                            writeln!(page, "{step}. {text} ({rule}, {grade})")?;
                        }
                    }
                    if json && (all || steps.is_empty()) {
                        json_line(
                            page,
                            &record(number, "solved", json!({ "grid": grid_json(hints.grid()) })),
                        )?;
                    } else if all || steps.is_empty() {
                        write!(page, "every digit is known:\n{}", Layout::default().render(hints.grid()))?;
                    }
                    Ok(Exit::Answered)
                },
            )
        })
    }
}

fn conclusion_json(conclusion: &Conclusion) -> Value {
    let names = |cells: &[Cell; 2]| cells.map(|cell| cell.to_string());
    let digits = |pair: &Pair| pair.digits().map(|digit| digit.get());
    match conclusion {
        Conclusion::Digit(cell, digit) => {
            json!({ "kind": "digit", "cell": cell.to_string(), "digit": digit.get() })
        }
        Conclusion::Joined(cells) => json!({ "kind": "joined", "cells": names(cells) }),
        Conclusion::Place(pair, cells) => {
            json!({ "kind": "place", "pair": digits(pair), "cells": names(cells) })
        }
        Conclusion::Covers(pair, cell) => {
            json!({ "kind": "covers", "pair": digits(pair), "cell": cell.to_string() })
        }
        Conclusion::Laid(domino) => json!({ "kind": "laid", "dominoes": dominoes_json(&[*domino]) }),
        Conclusion::RuledOut(dominoes) => json!({ "kind": "ruled out", "dominoes": dominoes_json(dominoes) }),
        _ => Value::Null,
    }
}
