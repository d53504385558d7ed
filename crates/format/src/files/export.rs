//! A problem for another solver: as DLX text, MPS or OPB.

use std::io::{self, Write};

use foldhash::HashSet;

use super::document::Document;
use super::prices::Decimals;
use super::write::write_in;
use crate::linear::{Constraint, Linear, Variable};
use dlx_links::{Builder, Entry, ItemId, Problem, Subproblem};

/// The formats that a problem can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// DLX text, which cannot say that the greatest value is wanted.
    Dlx,
    /// MPS, for integer solvers.
    Mps,
    /// OPB, for pseudo-Boolean solvers. Its objective is in whole units, and negated for a maximum.
    Opb,
}

/// A problem as it is to be written. Options keep their numbers: in MPS and OPB, `x1` is option 0.
#[derive(Clone, Debug)]
pub struct Export<'a> {
    problem: &'a Problem,
    names: Vec<String>,
    /// What is forced and forbidden, which must be [valid](dlx_links::Scope::validated).
    pub assumptions: Subproblem,
    /// Costs count in units of the last of so many decimal places.
    pub places: usize,
    /// Whether the greatest value is wanted.
    pub is_maximised: bool,
}

impl Document {
    /// The problem with its names, its decimals and its sense.
    pub fn export(&self) -> Export<'_> {
        let export = Export::new(self.problem(), |item| self.item_name(item).to_owned());
        Export {
            places: self.cost_places(),
            is_maximised: self.is_maximising,
            ..export
        }
    }
}

impl<'a> Export<'a> {
    /// The whole of a problem, with its items named by `name`.
    pub fn new(problem: &'a Problem, name: impl FnMut(ItemId) -> String) -> Self {
        Self {
            problem,
            names: problem.items().map(name).collect(),
            assumptions: Subproblem::new(),
            places: 0,
            is_maximised: false,
        }
    }

    /// Writes it.
    ///
    /// # Errors
    /// If writing fails; or, with [`io::ErrorKind::InvalidInput`] and before anything is written, if DLX text cannot say the problem.
    pub fn write(&self, mut out: impl Write, target: Target) -> io::Result<()> {
        let Self {
            problem,
            assumptions,
            is_maximised,
            ..
        } = self;
        match target {
            Target::Dlx if self.is_maximised => Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the greatest value is wanted",
            )),
            Target::Dlx => dlx(&mut out, self),
            Target::Mps => mps(
                &mut out,
                self,
                &Linear::new(problem, assumptions, *is_maximised, false),
            ),
            Target::Opb => opb(
                &mut out,
                self,
                &Linear::binary(problem, assumptions, *is_maximised),
            ),
        }
    }

    fn decimals(&self) -> Decimals {
        Decimals {
            places: self.places,
            ..Decimals::default()
        }
    }

    /// A comment, which no name can break out of.
    fn about(&self, (item, what): (ItemId, &str)) -> String {
        format!("{what} {}", self.names[item.index()].escape_default())
    }
}

/// A forced option gets an item of its own. One that is forbidden or empty gets just a secondary item, and so is never chosen.
fn dlx(out: &mut dyn Write, export: &Export<'_>) -> io::Result<()> {
    let problem = export.problem;
    let part = &export.assumptions;
    let mut builder = Builder::new();
    let mut names = export.names.clone();
    let taken = HashSet::from_iter(&export.names);
    // A file that opens with two slashes has comments that start so.
    if let Some(name) = names.iter().find(|name| name.starts_with("//")) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("the name {name:?} could start a comment"),
        ));
    }
    let mut name = |mut name: String| {
        while taken.contains(&name) {
            name.push('+');
        }
        names.push(name);
    };
    let mut copy = || {
        for item in problem.items() {
            match problem.bounds(item) {
                Some(bounds) => builder.primary_with(bounds)?,
                None => builder.secondary(),
            };
        }
        let mut never = None;
        for option in problem.options() {
            let mut entries = Vec::from_iter(problem.entries(option));
            if entries.is_empty() || part.forbidden().binary_search(&option).is_ok() {
                entries = vec![Entry::from(*never.get_or_insert_with(|| {
                    name("never".to_owned());
                    builder.secondary()
                }))];
            } else if part.forced().binary_search(&option).is_ok() {
                name(format!("f{option}"));
                entries.push(builder.primary().into());
            }
            builder
                .option(entries)
                .and_then(|it| builder.set_signed_cost(it, problem.signed_cost(option)))?;
        }
        builder.set_constant_cost(problem.constant)
    };
    copy().map_err(io::Error::other)?;
    write_in(out, builder.problem(), &names, export.decimals())
}

fn mps(
    out: &mut dyn Write,
    export: &Export<'_>,
    Linear {
        variables,
        constraints,
        ..
    }: &Linear,
) -> io::Result<()> {
    let price = |units: i128| export.decimals().show(units < 0, units.unsigned_abs());
    let rows = || constraints.iter().zip((1..).map(|row| format!("r{row}")));
    rows()
        .take(export.names.len())
        .try_for_each(|(it, row)| writeln!(out, "* {row}: {}", export.about(it.about)))?;
    writeln!(
        out,
        "NAME          cover\n{}ROWS\n N  cost",
        if export.is_maximised {
            "OBJSENSE\n    MAX\n"
        } else {
            ""
        }
    )?;
    let mut columns = vec![Vec::new(); variables.len()];
    for (
        (
            &Constraint {
                ref terms, lo, hi, ..
            },
            row,
        ),
        at,
    ) in rows().zip(1_usize..)
    {
        let kind = hi.map_or('G', |hi| if lo == hi { 'E' } else { 'L' });
        writeln!(out, " {kind}  {row}")?;
        terms
            .iter()
            .for_each(|&(variable, coefficient)| columns[variable].push((at, coefficient)));
    }
    writeln!(
        out,
        "COLUMNS\n    marker    'MARKER'                 'INTORG'"
    )?;
    for ((variable, column), x) in variables.iter().zip(columns).zip(1..) {
        writeln!(out, "    x{x:<7}  cost      {}", price(variable.cost))?;
        column.into_iter().try_for_each(|(row, coefficient)| {
            writeln!(out, "    x{x:<7}  r{row:<7}  {coefficient}")
        })?;
    }
    writeln!(out, "    marker    'MARKER'                 'INTEND'\nRHS")?;
    if export.problem.constant != 0 {
        writeln!(
            out,
            "    rhs       cost      {}",
            price(-export.problem.constant)
        )?;
    }
    rows().try_for_each(|(it, row)| {
        writeln!(out, "    rhs       {row:8}  {}", it.hi.unwrap_or(it.lo))
    })?;
    // Without a range an upper bound has none below it, which matters only where the sum can be negative.
    let ranged = rows()
        .filter_map(|(it, row)| Some((it.hi.filter(|&hi| hi > it.lo && it.lo > 0)? - it.lo, row)));
    for (at, (range, row)) in ranged.enumerate() {
        writeln!(
            out,
            "{}    range     {row:8}  {range}",
            if at == 0 { "RANGES\n" } else { "" }
        )?;
    }
    writeln!(out, "BOUNDS")?;
    for (Variable { lo, hi, .. }, x) in variables.iter().zip(1..) {
        writeln!(
            out,
            " {} bound     x{x:<7}  {hi}",
            if lo == hi { "FX" } else { "UP" }
        )?;
    }
    writeln!(out, "ENDATA")
}

/// A line of OPB: a sum of variables that is at least its degree, or equal to it.
struct Statement {
    comment: Option<String>,
    terms: Vec<(usize, i128)>,
    is_equation: bool,
    degree: i128,
}

fn opb(out: &mut dyn Write, export: &Export<'_>, linear: &Linear) -> io::Result<()> {
    let sign = if export.is_maximised { -1 } else { 1 };
    let costs = linear
        .variables
        .iter()
        .map(|variable| sign * variable.cost)
        .enumerate();
    let objective = Vec::from_iter(costs.filter(|&(_, cost)| cost != 0));
    let statements = statements(export, linear);

    // The header says how many bits the greatest sum of a line's numbers takes.
    let size = |terms: &[(usize, i128)]| {
        terms
            .iter()
            .map(|(_, coefficient)| coefficient.unsigned_abs())
            .sum::<u128>()
    };
    let sizes = statements
        .iter()
        .map(|it| size(&it.terms) + it.degree.unsigned_abs());
    let bits = 1 + sizes.fold(size(&objective), u128::max).max(1).ilog2();
    let equations = statements.iter().filter(|it| it.is_equation).count();
    writeln!(
        out,
        "* #variable= {} #constraint= {} #equal= {equations} intsize= {bits}",
        linear.variables.len(),
        statements.len()
    )?;
    if !objective.is_empty() {
        writeln!(out, "min: {};", opb_sum(&objective))?;
    }
    for Statement {
        comment,
        terms,
        is_equation,
        degree,
    } in statements
    {
        if let Some(comment) = comment {
            writeln!(out, "* {comment}")?;
        }
        writeln!(
            out,
            "{}{} {degree} ;",
            opb_sum(&terms),
            if is_equation { "=" } else { ">=" }
        )?;
    }
    Ok(())
}

/// The sides of each constraint, and then the variables that are fixed.
fn statements(export: &Export<'_>, linear: &Linear) -> Vec<Statement> {
    let mut statements = Vec::new();
    for constraint @ Constraint {
        about,
        terms,
        lo,
        hi,
    } in &linear.constraints
    {
        let mut comment = Some(export.about(*about));
        let is_equation = *hi == Some(*lo);
        if constraint.sides()[0] {
            statements.push(Statement {
                comment: comment.take(),
                terms: terms.clone(),
                is_equation,
                degree: (*lo).into(),
            });
        }
        if let Some(hi) = hi.filter(|_| !is_equation) {
            let terms = terms
                .iter()
                .map(|&(variable, coefficient)| (variable, -coefficient))
                .collect();
            statements.push(Statement {
                comment,
                terms,
                is_equation,
                degree: -i128::from(hi),
            });
        }
    }
    for (at, variable) in linear
        .variables
        .iter()
        .enumerate()
        .filter(|(_, it)| it.lo == it.hi)
    {
        statements.push(Statement {
            comment: None,
            terms: vec![(at, 1)],
            is_equation: true,
            degree: variable.lo.into(),
        });
    }
    statements
}

/// OPB has no sum of nothing, so that is written as 0 times the first variable.
fn opb_sum(terms: &[(usize, i128)]) -> String {
    let terms = if terms.is_empty() { &[(0, 0)] } else { terms };
    terms
        .iter()
        .map(|(variable, coefficient)| format!("{coefficient:+} x{} ", variable + 1))
        .collect()
}
