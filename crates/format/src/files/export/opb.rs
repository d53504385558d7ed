//! A problem as OPB, for pseudo-Boolean solvers. OPB only minimises, and has only the relations `>=` and `=`.

use std::io::{self, Write};

use super::Export;
use crate::linear::Linear;

/// A line of OPB: a sum of variables that is at least its degree, or equal to it.
struct Statement {
    comment: Option<String>,
    terms: Vec<(usize, i128)>,
    is_equation: bool,
    degree: i128,
}

pub(super) fn write(out: &mut dyn Write, export: &Export<'_>) -> io::Result<()> {
    let linear = Linear::binary(export.problem, &export.assumptions, export.is_maximised);
    let objective = objective(export, &linear);
    let statements = statements(export, &linear);

    let bits = integer_bits(&objective, &statements);
    let equations = statements
        .iter()
        .filter(|statement| statement.is_equation)
        .count();
    writeln!(
        out,
        "* #variable= {} #constraint= {} #equal= {equations} intsize= {bits}",
        linear.variables.len(),
        statements.len()
    )?;
    if !objective.is_empty() {
        writeln!(out, "min: {};", sum_text(&objective))?;
    }
    for statement in statements {
        if let Some(comment) = statement.comment {
            writeln!(out, "* {comment}")?;
        }
        let sum = sum_text(&statement.terms);
        let relation = if statement.is_equation { "=" } else { ">=" };
        writeln!(out, "{sum}{relation} {} ;", statement.degree)?;
    }
    Ok(())
}

/// The variables that have a cost, with that cost. It is negated for a maximum.
fn objective(export: &Export<'_>, linear: &Linear) -> Vec<(usize, i128)> {
    let sign = if export.is_maximised { -1 } else { 1 };
    let mut terms = Vec::new();
    for (at, variable) in linear.variables.iter().enumerate() {
        if variable.cost != 0 {
            terms.push((at, sign * variable.cost));
        }
    }
    terms
}

/// How many bits the greatest sum of one line's numbers takes. The header of the file says so.
fn integer_bits(objective: &[(usize, i128)], statements: &[Statement]) -> u32 {
    let size = |terms: &[(usize, i128)]| -> u128 {
        terms
            .iter()
            .map(|(_, coefficient)| coefficient.unsigned_abs())
            .sum()
    };
    let mut greatest = size(objective).max(1);
    for statement in statements {
        greatest = greatest.max(size(&statement.terms) + statement.degree.unsigned_abs());
    }
    1 + greatest.ilog2()
}

/// The sides of each constraint, and then the variables that are fixed.
fn statements(export: &Export<'_>, linear: &Linear) -> Vec<Statement> {
    let mut statements = Vec::new();
    for constraint in &linear.constraints {
        // Only the first statement of a constraint has the comment.
        let mut comment = Some(export.comment_on(constraint));
        let is_equation = constraint.hi == Some(constraint.lo);
        let [states_lower, _] = constraint.sides();
        if states_lower {
            statements.push(Statement {
                comment: comment.take(),
                terms: constraint.terms.clone(),
                is_equation,
                degree: constraint.lo.into(),
            });
        }
        if let Some(hi) = constraint.hi
            && !is_equation
        {
            let negated = |&(variable, coefficient): &(usize, i128)| (variable, -coefficient);
            let terms = constraint.terms.iter().map(negated).collect();
            statements.push(Statement {
                comment,
                terms,
                is_equation,
                degree: -i128::from(hi),
            });
        }
    }

    for (at, variable) in linear.variables.iter().enumerate() {
        if variable.lo == variable.hi {
            statements.push(Statement {
                comment: None,
                terms: vec![(at, 1)],
                is_equation: true,
                degree: variable.lo.into(),
            });
        }
    }
    statements
}

/// OPB has no sum of nothing, so that is written as 0 times the first variable.
fn sum_text(terms: &[(usize, i128)]) -> String {
    let terms = if terms.is_empty() { &[(0, 0)] } else { terms };
    terms
        .iter()
        .map(|(variable, coefficient)| format!("{coefficient:+} x{} ", variable + 1))
        .collect()
}
