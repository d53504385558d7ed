//! What the stored formats share.
//!
//! Each is one line of JSON with its `format`, its `version` and a `checksum`. Every later release
//! must read them, so the fields of a version never change, and none speaks of an engine's insides.

use dlx_solver::format::Document;
use dlx_solver::{Case, Count, ItemId, OptionId, Subproblem};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::error::Error;

/// Shares are stored as whole numbers of this many parts, which print alike everywhere.
const SHARE_PARTS: f64 = 1e15;

/// The fields of a file, with what every format has around them.
#[derive(Serialize)]
struct Sealed<'a, T> {
    format: String,
    version: u64,
    #[serde(flatten)]
    fields: &'a T,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

/// One of the stored formats.
pub(crate) trait Stored: Serialize + DeserializeOwned {
    /// The format is `dlx-` and this.
    const NOUN: &'static str;
    /// The newest version. The fields that it has added are optional, so earlier ones read as they are.
    const VERSION: u64;

    /// The version that it is written in. One that needs nothing of the newest stays readable by earlier releases.
    fn version(&self) -> u64 {
        Self::VERSION
    }

    /// The line to store.
    fn seal(&self) -> Vec<u8> {
        let mut sealed = Sealed {
            format: format!("dlx-{}", Self::NOUN),
            version: self.version(),
            fields: self,
            checksum: None,
        };
        sealed.checksum = Some(digest(&sealed));
        format!("{}\n", json!(sealed)).into_bytes()
    }

    /// Checks the format, the version and the checksum of some JSON, and gives what it holds.
    fn unseal(mut sealed: Value) -> Result<Self, Error> {
        if sealed["format"] != format!("dlx-{}", Self::NOUN) {
            return Err(Error::Damaged(format!("it is not a {} file", Self::NOUN)));
        }

        let is_known = |version: u64| (1..=Self::VERSION).contains(&version);
        if !sealed["version"].as_u64().is_some_and(is_known) {
            return Err(Error::Version {
                found: sealed["version"].to_string(),
                newest: Self::VERSION,
            });
        }

        // The checksum is of all the other fields.
        let checksum = sealed
            .as_object_mut()
            .and_then(|fields| fields.remove("checksum"));
        if checksum.is_none_or(|checksum| checksum != digest(&sealed)) {
            return Err(Error::Damaged(
                "it is damaged: its checksum does not match".to_owned(),
            ));
        }
        serde_json::from_value(sealed).map_err(damaged)
    }

    /// Reads a stored line.
    fn parse(line: &[u8]) -> Result<Self, Error> {
        let damaged = |error| {
            Error::Damaged(format!(
                "it is damaged, or not a {} file: {error}",
                Self::NOUN
            ))
        };
        Self::unseal(serde_json::from_slice(line).map_err(damaged)?)
    }
}

pub(crate) fn damaged(error: serde_json::Error) -> Error {
    Error::Damaged(format!("it is damaged: {error}"))
}

/// The error for a count that is no number, or is too large.
pub(crate) fn damaged_number() -> Error {
    Error::Damaged("it is damaged".to_owned())
}

fn hex(hash: Sha256) -> String {
    hash.finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// The SHA-256 of a value as compact JSON with sorted keys.
pub(crate) fn digest(value: &impl Serialize) -> String {
    let mut value = json!(value);
    value.sort_all_objects();
    hex(Sha256::new_with_prefix(value.to_string()))
}

/// A SHA-256 of the items with their bounds, and of the options with their items, their amounts and their text.
/// Comments, blank lines and the file's encoding do not count.
pub(crate) fn fingerprint(document: &Document) -> String {
    let problem = document.problem();
    let mut hash = Sha256::new();
    for item in problem.items() {
        hash_item(&mut hash, document, item);
    }
    for option in problem.options() {
        hash_option(&mut hash, document, option);
    }
    hex(hash)
}

fn hash_item(hash: &mut Sha256, document: &Document, item: ItemId) {
    let problem = document.problem();
    let name = document.item_name(item);
    let Some(bounds) = problem.bounds(item) else {
        hash.update(format!("|{name}\n"));
        return;
    };

    let lo = bounds.lo;
    let hi = bounds.hi.map_or(String::new(), |hi| hi.to_string());
    hash.update(format!("{lo}:{hi}|{name}\n"));
    // Penalties are like costs, but in a relaxed problem the sides that are soft decide what a solution is.
    if bounds.is_soft() && !problem.keeps_soft_bounds() {
        let may_be_short = bounds.short.is_some();
        let may_be_over = bounds.over.is_some();
        hash.update([0, may_be_short.into(), may_be_over.into()]);
    }
}

fn hash_option(hash: &mut Sha256, document: &Document, option: OptionId) {
    let entries = || document.problem().entries(option);
    hash.update((entries().len() as u32).to_le_bytes());
    for entry in entries() {
        hash.update((entry.item.index() as u32).to_le_bytes());
    }
    if entries().any(|entry| entry.amount > 1) {
        for entry in entries() {
            hash.update(entry.amount.to_le_bytes());
        }
    }
    hash.update(document.option_text(option));
    hash.update("\n");
}

/// A [`Subproblem`], or with a weight a [`Case`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Piece {
    force: Vec<usize>,
    forbid: Vec<usize>,
    share: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weight: Option<String>,
}

impl Piece {
    fn of(part: &Subproblem) -> Self {
        let numbers = |options: &[OptionId]| options.iter().map(|option| option.index()).collect();
        Self {
            force: numbers(part.forced()),
            forbid: numbers(part.forbidden()),
            share: (part.share() * SHARE_PARTS) as u64,
            weight: None,
        }
    }

    fn of_case(case: &Case) -> Self {
        Self {
            weight: Some(case.weight.to_string()),
            ..Self::of(&case.subproblem)
        }
    }

    fn subproblem(&self) -> Subproblem {
        Subproblem::new()
            .force(self.force.iter().copied().map(OptionId::new))
            .forbid(self.forbid.iter().copied().map(OptionId::new))
            .with_share(self.share as f64 / SHARE_PARTS)
    }

    /// The case that it is. One with no weight counts once.
    fn case(&self) -> Result<Case, Error> {
        let weight = count(self.weight.as_deref().unwrap_or("1"))?;
        Ok(Case::new(self.subproblem(), weight))
    }
}

/// Subproblems as they are stored.
pub(crate) fn pieces(parts: &[Subproblem]) -> Vec<Piece> {
    parts.iter().map(Piece::of).collect()
}

/// Cases as they are stored.
pub(crate) fn weighed(cases: &[Case]) -> Vec<Piece> {
    cases.iter().map(Piece::of_case).collect()
}

pub(crate) fn subproblems(pieces: &[Piece]) -> Vec<Subproblem> {
    pieces.iter().map(Piece::subproblem).collect()
}

pub(crate) fn cases(pieces: &[Piece]) -> Result<Vec<Case>, Error> {
    pieces.iter().map(Piece::case).collect()
}

/// A count from its stored digits.
pub(crate) fn count(digits: &str) -> Result<Count, Error> {
    digits.parse().map_err(|_| damaged_number())
}

/// A digest of what a search sets out from. It is the same for pieces that have been stored and read back.
pub(crate) fn scope(parts: &[Subproblem], cases: Option<&[Case]>) -> String {
    match cases {
        Some(cases) => digest(&weighed(cases)),
        None => digest(&pieces(parts)),
    }
}
