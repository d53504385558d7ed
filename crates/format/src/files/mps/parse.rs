//! The sections of an MPS file, in free form: white space parts the fields, so names have none.
//!
//! MPS has no standard, and solvers differ on its corners. This reads a file as HiGHS does, or notes a doubt. It also heeds the
//! comment in which PuLP gives the sense, and skips comments that start with `$`.

use std::io::BufRead;

use foldhash::{HashMap, HashSet};

use super::fields::{self, FaultyField, number};
use super::program::{MpsColumn, MpsRow, Program, Relation};
use crate::files::decimal::Decimal;
use crate::files::fault::Fault;
use crate::text::{Lines, ReadError};

/// So many of the [`SECTIONS`] are the preamble. Those may have their value on the same line.
pub(super) const PREAMBLE: usize = 3;
pub(super) const SECTIONS: [&str; 9] = [
    "NAME", "OBJSENSE", "OBJNAME", "ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "ENDATA",
];

type Parsed<'a> = Result<(), FaultyField<'a>>;

#[derive(Default)]
struct Parser {
    program: Program,
    line: usize,
    /// The present section; empty before the first.
    section: &'static str,
    /// The rows of kind `N`, which bound nothing.
    free: HashSet<Box<str>>,
    /// The one of them that is the objective.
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
                .keep_first_doubt(|| lines.fault(lines.text().trim(), Fault::Mps(cause)));
        }
    }

    if let Some(name) = parser.objective
        && !parser.free.contains(&name)
    {
        let cause = format!("OBJNAME names `{name}`, which is no row of kind N");
        parser
            .program
            .keep_first_doubt(|| lines.fault("", Fault::Mps(cause)));
    }
    Ok(Program {
        is_maximising: parser.is_maximising == Some(true),
        ..parser.program
    })
}

/// Fills in a value that a file may give only once.
fn set_once<'a, T>(place: &mut Option<T>, value: T, field: &'a str) -> Parsed<'a> {
    if place.is_some() {
        return Err((field, format!("`{field}` has a value here already")));
    }
    *place = Some(value);
    Ok(())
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
    ) -> Result<Option<&'static str>, FaultyField<'a>> {
        let is_indented = text.starts_with(char::is_whitespace);
        let is_preamble = self.section.is_empty() || SECTIONS[..PREAMBLE].contains(&self.section);
        let known = SECTIONS
            .iter()
            .position(|name| name.eq_ignore_ascii_case(fields[0]));
        if let Some(at) = known {
            let takes_value = at < PREAMBLE && (!is_indented || is_preamble);
            if fields.len() == 1 || takes_value {
                return Ok(Some(SECTIONS[at]));
            }
        }

        let looks_like_a_section = !is_indented && fields.len() == 1 && self.section != "OBJSENSE";
        if self.section.is_empty() || looks_like_a_section {
            let sections = SECTIONS.join(", ");
            let cause = format!("expected a section of a linear program in MPS: {sections}");
            return Err((fields[0], cause));
        }
        Ok(None)
    }

    /// Reads the fields of a line of the present section.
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
            ("COLUMNS", [column, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => {
                for pair in pairs.chunks(2) {
                    self.entry(column, pair[0], pair[1])?;
                }
                Ok(())
            }
            ("RHS" | "RANGES", _) if (2..=5).contains(&fields.len()) => {
                // The name of the set may be left out.
                let (set, pairs) = fields.split_at(fields.len() % 2);
                self.note_set(set.first().copied());
                for pair in pairs.chunks(2) {
                    self.side(pair[0], pair[1])?;
                }
                Ok(())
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
        if self.is_maximising == Some(!is_maximising) {
            self.doubt =
                Some("an earlier line gives the opposite sense: remove one of the two".to_owned());
        }
        self.is_maximising = Some(is_maximising);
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
                self.free_row(name);
                return Ok(());
            }
            _ => return Err((kind, "expected a kind of row: N, E, L or G".to_owned())),
        };
        let row = MpsRow {
            line: self.line,
            relation,
            side: None,
            width: None,
            terms: Vec::new(),
        };
        self.program.rows.insert(name.into(), row);
        Ok(())
    }

    /// Adds a row of kind `N`. The first is the objective, unless `OBJNAME` has named another.
    fn free_row(&mut self, name: &str) {
        self.free.insert(name.into());
        let objective = self.objective.get_or_insert(name.into());
        if self.free.len() == 1 && **objective != *name {
            self.doubt = Some(format!(
                "OBJNAME names `{objective}`, but many solvers take this first row of kind N: put `{objective}` first"
            ));
        }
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

    /// The index of a row, unless it is of kind `N`.
    fn find_row<'a>(&self, name: &'a str) -> Result<Option<usize>, FaultyField<'a>> {
        match self.program.rows.get_index_of(name) {
            None if !self.free.contains(name) => Err((name, format!("there is no row `{name}`"))),
            index => Ok(index),
        }
    }

    /// The index of a column, which is added if it is new.
    fn column(&mut self, name: &str, is_integer: bool) -> usize {
        if let Some(known) = self.program.columns.get_index_of(name) {
            return known;
        }
        let fresh = MpsColumn {
            line: self.line,
            is_integer,
            ..MpsColumn::default()
        };
        let (index, _) = self.program.columns.insert_full(name.into(), fresh);
        index
    }

    /// Reads the coefficient of the column `name` in one row. In the objective, that is its cost.
    fn entry<'a>(&mut self, name: &str, row_name: &'a str, value: &'a str) -> Parsed<'a> {
        let row = self.find_row(row_name)?;
        let coefficient: f64 = number(value)?;
        let column = self.column(name, self.is_integer);
        if column + 1 < self.program.columns.len() {
            self.doubt = Some(format!(
                "`{name}` comes again after other variables: keep its lines together"
            ));
        }

        if let Some(row) = row {
            let is_new = self.entries.insert((row, column));
            if !is_new {
                return Err((row_name, format!("`{name}` is in `{row_name}` twice")));
            }
            if coefficient != 0.0 {
                self.program.rows[row].terms.push((column, coefficient));
            }
        } else if self.objective.as_deref() == Some(row_name) {
            let cost = number(value)?;
            set_once(&mut self.program.columns[column].cost, cost, row_name)?;
        }
        Ok(())
    }

    /// Reads the right-hand side or the range of a row. The right-hand side of the objective is its constant, negated.
    fn side<'a>(&mut self, name: &'a str, value: &'a str) -> Parsed<'a> {
        match (self.find_row(name)?, self.section) {
            (Some(row), "RHS") => set_once(&mut self.program.rows[row].side, number(value)?, name),
            (Some(row), _) => set_once(&mut self.program.rows[row].width, number(value)?, name),
            (None, "RHS") if self.objective.as_deref() == Some(name) => {
                let side: Decimal = number(value)?;
                set_once(&mut self.program.constant, side.negated(), name)
            }
            (None, _) => Ok(()),
        }
    }

    /// Reads a line of `BOUNDS`, from its kind and the rest of its fields.
    fn bound<'a>(&mut self, written_kind: &'a str, rest: &[&'a str]) -> Parsed<'a> {
        let kind = &*written_kind.to_uppercase();
        let has_value = ["UP", "LO", "FX", "UI", "LI"].contains(&kind);
        let is_column = |name: &str| self.program.columns.contains_key(name);
        // The name of the set may be left out, and a value may follow a kind that needs none.
        let (set, name, value) = match *rest {
            [set, name, value] if has_value => (Some(set), name, number(value)?),
            [name, value] if has_value => (None, name, number(value)?),
            [_] if has_value => {
                let cause = "expected a variable and its bound after this";
                return Err((written_kind, cause.to_owned()));
            }
            [set, name, ..] if is_column(name) || !is_column(set) => (Some(set), name, 0.0),
            _ => (None, rest[0], 0.0),
        };
        let Some(bound) = VariableBound::of_kind(kind, value) else {
            let cause = format!(
                "the variable `{name}` has a bound of this kind: expected only binary ones"
            );
            return Err((written_kind, cause));
        };

        let index = self.column(name, false);
        let column = &mut self.program.columns[index];
        if bound.is_doubtful_for(column) {
            self.doubt = Some(format!(
                "`{name}` has such a bound already, and solvers differ on which counts: keep just one"
            ));
        }
        column.line = self.line;
        column.lo = bound.lo.or(column.lo);
        column.hi = bound.hi.or(column.hi);
        column.is_integer |= bound.makes_integer;
        self.note_set(set);
        Ok(())
    }
}

/// What a line of `BOUNDS` says of a variable.
struct VariableBound {
    lo: Option<f64>,
    hi: Option<f64>,
    makes_integer: bool,
}

impl VariableBound {
    /// `None` for a kind that is not read.
    fn of_kind(kind: &str, value: f64) -> Option<Self> {
        let (lo, hi) = match kind {
            "UP" | "UI" => (None, Some(value)),
            "LO" | "LI" => (Some(value), None),
            "FX" => (Some(value), Some(value)),
            "BV" => (Some(0.0), Some(1.0)),
            "MI" => (Some(f64::NEG_INFINITY), None),
            "PL" => (None, Some(f64::INFINITY)),
            "FR" => (Some(f64::NEG_INFINITY), Some(f64::INFINITY)),
            _ => return None,
        };
        Some(Self {
            lo,
            hi,
            makes_integer: ["BV", "UI", "LI"].contains(&kind),
        })
    }

    /// Whether it repeats a bound that the variable has, so that it matters whether a solver heeds it or skips it.
    fn is_doubtful_for(&self, column: &MpsColumn) -> bool {
        let repeats_lo = column.lo.is_some() && self.lo.is_some();
        let repeats_hi = column.hi.is_some() && self.hi.is_some();
        let differs = (repeats_lo && column.lo != self.lo) || (repeats_hi && column.hi != self.hi);

        // A solver that skips a repeated bound also misses whatever else the line says.
        let adds_integer = self.makes_integer && !column.is_integer;
        let adds_hi = column.hi.is_none() && self.hi.is_some();
        let is_skipped_in_part = (repeats_lo || repeats_hi) && (adds_integer || adds_hi);
        differs || is_skipped_in_part
    }
}

fn unknown_marker(kind: &str) -> String {
    format!(
        "the marker {kind} is not read: expected 'INTORG' or 'INTEND', and no special ordered sets"
    )
}
