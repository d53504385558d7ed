//! The sections of an MPS file, in free form: white space parts the fields, so names have none.
//!
//! MPS has no standard, and solvers differ on its corners. This reads a file as HiGHS does, or notes a doubt. It also heeds the
//! comment in which PuLP gives the sense, and skips comments that start with `$`.

use std::io::BufRead;

use foldhash::{HashMap, HashSet};

use super::fields::{self, Found, number};
use super::program::{Column, Program, Relation, Row};
use crate::files::decimal::Decimal;
use crate::files::fault::Fault;
use crate::text::{Lines, ReadError};

/// The first three may have their value on the same line.
pub(super) const SECTIONS: [&str; 9] = [
    "NAME", "OBJSENSE", "OBJNAME", "ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "ENDATA",
];

type Parsed<'a> = Result<(), Found<'a>>;

#[derive(Default)]
struct Parser {
    program: Program,
    line: usize,
    section: &'static str,
    /// The rows of kind `N`, and the one of them that is the objective.
    free: HashSet<Box<str>>,
    objective: Option<Box<str>>,
    /// Whether the file has said to maximise, or to minimise.
    is_maximising: Option<bool>,
    /// Whether the columns that now come are integers.
    is_integer: bool,
    /// The row and the column of each entry so far.
    entries: HashSet<(usize, usize)>,
    /// For each section that has named its set, the name.
    sets: HashMap<&'static str, String>,
    /// What is doubtful about the present line.
    doubt: Option<String>,
}

pub(super) fn parse(reader: impl BufRead) -> Result<Program, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut parser = Parser::default();
    while parser.section != "ENDATA" {
        if !lines.advance()? {
            return Err(lines.fault("", Fault::Mps("the file ends before its ENDATA".to_owned())));
        }
        parser.line = lines.number();
        parser
            .read(lines.text())
            .map_err(|(field, cause)| lines.fault(field, Fault::Mps(cause)))?;
        if let Some(cause) = parser.doubt.take() {
            parser
                .program
                .doubt
                .get_or_insert_with(|| lines.fault(lines.text().trim(), Fault::Mps(cause)));
        }
    }
    if let Some(name) = parser.objective.filter(|name| !parser.free.contains(name)) {
        let cause = format!("OBJNAME names `{name}`, which is no row of kind N");
        parser
            .program
            .doubt
            .get_or_insert_with(|| lines.fault("", Fault::Mps(cause)));
    }
    Ok(Program {
        is_maximising: parser.is_maximising == Some(true),
        ..parser.program
    })
}

fn once<'a, T>(place: &mut Option<T>, value: T, field: &'a str) -> Parsed<'a> {
    match place.replace(value) {
        None => Ok(()),
        Some(_) => Err((field, format!("`{field}` has a value here already"))),
    }
}

impl Parser {
    fn read<'a>(&mut self, text: &'a str) -> Parsed<'a> {
        if let Some(sense) = text.strip_prefix("*SENSE:") {
            return self.sense(sense.trim());
        }
        let fields = fields::split(text, |fields, at| self.is_name(fields, at));
        if text.starts_with('*') || fields.is_empty() {
            return Ok(());
        }
        let fields = match self.section_in(text, &fields)? {
            Some(section) => {
                self.section = section;
                &fields[1..]
            }
            None if self.section == "NAME" => {
                self.doubt = Some("expected a section after NAME".to_owned());
                return Ok(());
            }
            None => &fields[..],
        };
        self.data(text, fields)
    }

    /// Whether a field that starts with `$` is a name: one that is known, or that stands where a new one would.
    fn is_name(&self, fields: &[&str], at: usize) -> bool {
        let is_row =
            |name: &&str| self.program.rows.contains_key(*name) || self.free.contains(*name);
        let is_column = |name: &&str| self.program.columns.contains_key(*name);
        let is_new = match (self.section, at) {
            ("ROWS", 1) => true,
            ("COLUMNS" | "RHS" | "RANGES", 0) => fields.get(1).is_some_and(is_row),
            ("BOUNDS", 1) => fields.get(2).is_some_and(is_column),
            _ => false,
        };
        is_new || is_row(&fields[at]) || is_column(&fields[at])
    }

    /// The section that a line opens, if any. Its name may be indented, where it could be nothing else.
    fn section_in<'a>(
        &self,
        text: &str,
        fields: &[&'a str],
    ) -> Result<Option<&'static str>, Found<'a>> {
        let is_indented = text.starts_with(char::is_whitespace);
        let is_preamble = self.section.is_empty() || SECTIONS[..3].contains(&self.section);
        let known = SECTIONS
            .iter()
            .position(|name| name.eq_ignore_ascii_case(fields[0]));
        let takes_value = known.is_some_and(|at| at < 3) && (!is_indented || is_preamble);
        match known {
            Some(at) if fields.len() == 1 || takes_value => Ok(Some(SECTIONS[at])),
            _ if self.section.is_empty()
                || !is_indented && fields.len() == 1 && self.section != "OBJSENSE" =>
            {
                Err((
                    fields[0],
                    format!(
                        "expected a section of a linear program in MPS: {}",
                        SECTIONS.join(", ")
                    ),
                ))
            }
            _ => Ok(None),
        }
    }

    fn data<'a>(&mut self, text: &'a str, fields: &[&'a str]) -> Parsed<'a> {
        match (self.section, fields) {
            (_, []) | ("NAME", _) => Ok(()),
            ("OBJSENSE", &[sense]) => self.sense(sense),
            ("OBJNAME", &[name]) => {
                self.objective = Some(name.into());
                Ok(())
            }
            ("ROWS", &[kind, name]) => self.row(kind, name),
            ("COLUMNS", &[_, "'MARKER'", kind]) => {
                self.marker(kind);
                Ok(())
            }
            ("COLUMNS", [.., "'MARKER'", kind]) => Err((kind, unknown_marker(kind))),
            ("COLUMNS", [column, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => pairs
                .chunks(2)
                .try_for_each(|pair| self.entry(column, pair[0], pair[1])),
            ("RHS" | "RANGES", _) if (2..=5).contains(&fields.len()) => {
                // The name of the set may be left out.
                let (set, pairs) = fields.split_at(fields.len() % 2);
                self.note_set(set.first().copied());
                pairs
                    .chunks(2)
                    .try_for_each(|pair| self.side(pair[0], pair[1]))
            }
            ("BOUNDS", [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => {
                self.bound(kind, rest)
            }
            (section, _) => {
                let cause = format!(
                    "{} fields do not make a line of {section}, and a name cannot have a space",
                    fields.len()
                );
                Err((text.trim(), cause))
            }
        }
    }

    fn sense<'a>(&mut self, sense: &'a str) -> Parsed<'a> {
        let is_maximising = match sense.to_uppercase().get(..3) {
            Some("MAX") => true,
            Some("MIN") => false,
            _ => return Err((sense, "expected MIN or MAX".to_owned())),
        };
        if self.is_maximising.replace(is_maximising) == Some(!is_maximising) {
            self.doubt =
                Some("an earlier line gives the opposite sense: remove one of the two".to_owned());
        }
        Ok(())
    }

    fn row<'a>(&mut self, kind: &'a str, name: &'a str) -> Parsed<'a> {
        if self.free.contains(name) || self.program.rows.contains_key(name) {
            return Err((name, format!("the row `{name}` is named twice")));
        }
        let relation = match &*kind.to_uppercase() {
            "E" => Relation::Equal,
            "L" => Relation::AtMost,
            "G" => Relation::AtLeast,
            "N" => {
                self.free.insert(name.into());
                let objective = self.objective.get_or_insert(name.into());
                if self.free.len() == 1 && **objective != *name {
                    self.doubt = Some(format!(
                        "OBJNAME names `{objective}`, but many solvers take this first row of kind N: put `{objective}` first"
                    ));
                }
                return Ok(());
            }
            _ => return Err((kind, "expected a kind of row: N, E, L or G".to_owned())),
        };
        self.program.rows.insert(
            name.into(),
            Row {
                line: self.line,
                relation,
                side: None,
                width: None,
                terms: Vec::new(),
            },
        );
        Ok(())
    }

    fn marker(&mut self, kind: &str) {
        self.is_integer = kind == "'INTORG'";
        if !self.is_integer && kind != "'INTEND'" {
            self.doubt = Some(unknown_marker(kind));
        }
    }

    /// A file can hold several sets of right-hand sides, ranges or bounds, of which a solver is to use one.
    fn note_set(&mut self, name: Option<&str>) {
        let Some(name) = name else { return };
        let first = self
            .sets
            .entry(self.section)
            .or_insert_with(|| name.to_owned());
        if first != name {
            self.doubt = Some(format!(
                "`{name}` is a second set of {}, after `{first}`: keep just one",
                self.section
            ));
        }
    }

    /// Its index, unless it is of kind `N`.
    fn find_row<'a>(&self, name: &'a str) -> Result<Option<usize>, Found<'a>> {
        match self.program.rows.get_index_of(name) {
            None if !self.free.contains(name) => Err((name, format!("there is no row `{name}`"))),
            index => Ok(index),
        }
    }

    /// The index of a column, which is added if it is new.
    fn column(&mut self, name: &str, is_integer: bool) -> usize {
        let columns = &mut self.program.columns;
        let fresh = Column {
            line: self.line,
            is_integer,
            ..Column::default()
        };
        columns
            .get_index_of(name)
            .unwrap_or_else(|| columns.insert_full(name.into(), fresh).0)
    }

    fn entry<'a>(&mut self, name: &str, row_name: &'a str, value: &'a str) -> Parsed<'a> {
        let row = self.find_row(row_name)?;
        let coefficient: f64 = number(value)?;
        let column = self.column(name, self.is_integer);
        if column + 1 < self.program.columns.len() {
            self.doubt = Some(format!(
                "`{name}` comes again after other variables: keep its lines together"
            ));
        }
        match row {
            Some(row) if !self.entries.insert((row, column)) => {
                return Err((row_name, format!("`{name}` is in `{row_name}` twice")));
            }
            Some(row) if coefficient != 0.0 => {
                self.program.rows[row].terms.push((column, coefficient))
            }
            None if self.objective.as_deref() == Some(row_name) => {
                once(
                    &mut self.program.columns[column].cost,
                    number(value)?,
                    row_name,
                )?;
            }
            _ => {}
        }
        Ok(())
    }

    fn side<'a>(&mut self, name: &'a str, value: &'a str) -> Parsed<'a> {
        match (self.find_row(name)?, self.section) {
            (Some(row), "RHS") => once(&mut self.program.rows[row].side, number(value)?, name),
            (Some(row), _) => once(&mut self.program.rows[row].width, number(value)?, name),
            (None, "RHS") if self.objective.as_deref() == Some(name) => once(
                &mut self.program.constant,
                number::<Decimal>(value)?.negated(),
                name,
            ),
            (None, _) => Ok(()),
        }
    }

    fn bound<'a>(&mut self, written_kind: &'a str, rest: &[&'a str]) -> Parsed<'a> {
        let kind = &*written_kind.to_uppercase();
        let has_value = ["UP", "LO", "FX", "UI", "LI"].contains(&kind);
        let is_column = |name: &str| self.program.columns.contains_key(name);
        // The name of the set may be left out, and a value may follow a kind that needs none.
        let (set, name, value) = match *rest {
            [set, name, value] if has_value => (Some(set), name, number(value)?),
            [name, value] if has_value => (None, name, number(value)?),
            [_] if has_value => {
                return Err((
                    written_kind,
                    "expected a variable and its bound after this".to_owned(),
                ));
            }
            [set, name, ..] if is_column(name) || !is_column(set) => (Some(set), name, 0.0),
            _ => (None, rest[0], 0.0),
        };
        let (lo, hi) = match kind {
            "UP" | "UI" => (None, Some(value)),
            "LO" | "LI" => (Some(value), None),
            "FX" => (Some(value), Some(value)),
            "BV" => (Some(0.0), Some(1.0)),
            "MI" => (Some(f64::NEG_INFINITY), None),
            "PL" => (None, Some(f64::INFINITY)),
            "FR" => (Some(f64::NEG_INFINITY), Some(f64::INFINITY)),
            _ => {
                return Err((
                    written_kind,
                    format!(
                        "the variable `{name}` has a bound of this kind: expected only binary ones"
                    ),
                ));
            }
        };
        let index = self.column(name, false);
        let column = &mut self.program.columns[index];
        let do_differ =
            |old: Option<f64>, new: Option<f64>| old.is_some() && new.is_some() && old != new;
        let is_integer = ["BV", "UI", "LI"].contains(&kind);
        // A solver that skips a repeated bound also misses that it makes the variable an integer.
        let is_repeated = column.lo.and(lo).is_some() || column.hi.and(hi).is_some();
        let is_skipped_in_part = is_repeated
            && (is_integer && !column.is_integer || column.hi.is_none() && hi.is_some());
        if do_differ(column.lo, lo) || do_differ(column.hi, hi) || is_skipped_in_part {
            self.doubt = Some(format!(
                "`{name}` has such a bound already, and solvers differ on which counts: keep just one"
            ));
        }
        column.line = self.line;
        column.lo = lo.or(column.lo);
        column.hi = hi.or(column.hi);
        column.is_integer |= is_integer;
        self.note_set(set);
        Ok(())
    }
}

fn unknown_marker(kind: &str) -> String {
    format!(
        "the marker {kind} is not read: expected 'INTORG' or 'INTEND', and no special ordered sets"
    )
}
