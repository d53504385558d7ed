//! What "best" means in one request, and how far a search has come towards it.

use dlx_solver::format::{Decimal, Document, Start};

use crate::advice::Warning;
use crate::optimisation::Optimisation;
use crate::request::Error;

/// What to optimise, as a user says it of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pricing {
    /// Whether the greatest value is wanted. A file may say so too.
    pub maximise: bool,
    /// Whether every option is to cost 1.
    pub unit_costs: bool,
    /// What an earlier run has printed, to begin from its [first solution](Document::find_start).
    pub start: Option<String>,
    /// The penalty for each option that is taken or dropped against that.
    pub change_cost: Option<Decimal>,
}

impl Pricing {
    /// Whether the greatest value of this document is wanted.
    pub fn is_maximising(&self, document: &Document) -> bool {
        self.maximise || document.is_maximising()
    }

    /// Gives the document its costs, and the search that goes with them.
    ///
    /// # Errors
    /// If the start is malformed, or a price does not fit.
    pub fn apply(&self, document: &mut Document) -> Result<(Optimisation, Vec<Warning>), Error> {
        if self.unit_costs {
            document.try_unit_costs().map_err(Error::Price)?;
        }
        let mut optimisation = Optimisation::new(self.is_maximising(document));
        let mut warnings = Vec::new();
        if let Some(rounding) = rounding_in_words(document) {
            warnings.push(Warning::new(rounding));
        }
        let Some(start) = &self.start else {
            return Ok((optimisation, warnings));
        };

        let Start { options, gone, .. } = document.find_start(start).map_err(Error::Start)?;
        if let Some(cost) = self.change_cost {
            optimisation.change_cost = document.in_units(cost).map_err(Error::Price)?;
        }
        if let Some(loss) = loss_in_words(gone, options.len()) {
            warnings.push(Warning::new(loss));
        }
        optimisation.start = Some(options);
        Ok((optimisation, warnings))
    }
}

/// What to say of a start that has lost options, or has none.
fn loss_in_words(gone: usize, left: usize) -> Option<String> {
    match gone {
        0 if left == 0 => Some("the start has no options".to_owned()),
        0 => None,
        1 => Some(format!(
            "1 option of the start is gone from the problem, which leaves {left}"
        )),
        _ => Some(format!(
            "{gone} options of the start are gone from the problem, which leaves {left}"
        )),
    }
}

/// If a document's costs have been rounded, to how many places.
pub fn rounding_in_words(document: &Document) -> Option<String> {
    let places = document.rounded_places()?;
    Some(format!(
        "the costs have more digits than can be kept exact, so they are rounded to {places} decimal places"
    ))
}

/// A bound, and the gap between it and a cost, such as `bound 709, gap 1.40%`. The gap is rounded up.
pub fn standing_in_words(value: i128, bound: i128, amount: impl Fn(i128) -> String) -> String {
    let gap = percent(value.abs_diff(bound), value.unsigned_abs());
    format!("bound {}, gap {gap}", amount(bound))
}

fn percent(part: u128, whole: u128) -> String {
    const HUNDREDTHS_IN_WHOLE: u128 = 100 * 100;

    if whole == 0 && part > 0 {
        return "infinite".to_owned();
    }
    let hundredths = (part * HUNDREDTHS_IN_WHOLE).div_ceil(whole.max(1));
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}
