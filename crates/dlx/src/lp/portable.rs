//! Carrying a basis over to another relaxation of the same problem, which numbers its variables differently.

use super::relaxation::Breach;
use super::{Basis, Relaxation};
use crate::problem::OptionId;
use crate::propagate::Constraints;

/// What a variable of the simplex method stands for, in the terms of the problem.
#[derive(Clone, Copy)]
pub(crate) enum VariableRole {
    Option(OptionId),
    /// The breach of an item's lower bound, or else of its upper.
    Breach {
        item: u32,
        is_short: bool,
    },
    Slack {
        item: u32,
    },
}

/// A [`Basis`] with each variable by its role.
pub(crate) type PortableBasis = Vec<(VariableRole, f32)>;

impl Relaxation {
    pub fn portable_basis(&self) -> PortableBasis {
        let basis = self.simplex.basis().into_iter();
        basis
            .map(|(variable, weight)| (self.role(variable), weight))
            .collect()
    }

    /// Starts the simplex method from as much of another relaxation's basis as this one has. `enter` must follow.
    pub fn start_from_portable(&mut self, basis: &[(VariableRole, f32)]) {
        let own: Basis = basis
            .iter()
            .filter_map(|&(role, weight)| Some((self.variable(role)?, weight)))
            .collect();
        self.start_from(&own);
    }

    /// The variables are the options, then the breaches, and then the slacks.
    fn role(&self, variable: u32) -> VariableRole {
        let Constraints { options, rows, .. } = &*self.constraints;
        let Some(at) = (variable as usize).checked_sub(options.len()) else {
            return VariableRole::Option(options[variable as usize]);
        };
        match self.breaches.get(at) {
            Some(breach) => VariableRole::Breach {
                item: rows[breach.row as usize].item,
                is_short: breach.is_short,
            },
            None => VariableRole::Slack {
                item: rows[at - self.breaches.len()].item,
            },
        }
    }

    /// The variable that has this role, if any does.
    pub fn variable(&self, role: VariableRole) -> Option<u32> {
        let rows = &self.constraints.rows;
        let row_of = |item| rows.binary_search_by_key(&item, |row| row.item).ok();
        let after_options = match role {
            VariableRole::Option(option) => return self.constraints.variable(option),
            VariableRole::Breach { item, is_short } => {
                let key = |breach: &Breach| (breach.row as usize, !breach.is_short);
                let wanted = (row_of(item)?, !is_short);
                self.breaches.binary_search_by_key(&wanted, key).ok()?
            }
            VariableRole::Slack { item } => self.breaches.len() + row_of(item)?,
        };
        Some((self.costs.len() + after_options) as u32)
    }
}
