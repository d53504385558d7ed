//! What the stored formats share.
//!
//! Each is one line of JSON with its `format`, its `version` and a `checksum`. Every later release
//! must read them, so the fields of a version never change, and none speaks of an engine's insides.

use dlx_solver::format::Document;
use dlx_solver::{Bounds, Case, Count, OptionId, Subproblem};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::error::Error;

/// Shares are stored as whole numbers of this many parts, which print alike everywhere.
const SHARE_PARTS: f64 = 1e15;

#[derive(Serialize)]
struct Sealed<'a, T> {
    format: String,
    version: u64,
    #[serde(flatten)]
    fields: &'a T,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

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

    fn unseal(mut sealed: Value) -> Result<Self, Error> {
        if sealed["format"] != format!("dlx-{}", Self::NOUN) {
            return Err(Error::Damaged(format!("it is not a {} file", Self::NOUN)));
        }
        if sealed["version"]
            .as_u64()
            .is_none_or(|version| !(1..=Self::VERSION).contains(&version))
        {
            return Err(Error::Version {
                found: sealed["version"].to_string(),
                newest: Self::VERSION,
            });
        }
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
        let bounds = problem.bounds(item);
        let name = document.item_name(item);
        let range = |it: Bounds| {
            format!(
                "{}:{}",
                it.lo,
                it.hi.map_or(String::new(), |hi| hi.to_string())
            )
        };
        hash.update(format!("{}|{name}\n", bounds.map_or(String::new(), range)));
        // Penalties are like costs, but in a relaxed problem the sides that are soft decide what a solution is.
        if let Some(Bounds { short, over, .. }) =
            bounds.filter(|it| it.is_soft() && !problem.keeps_soft_bounds())
        {
            hash.update([0, u8::from(short.is_some()), u8::from(over.is_some())]);
        }
    }
    for option in problem.options() {
        hash.update((problem.entries(option).len() as u32).to_le_bytes());
        problem
            .entries(option)
            .for_each(|entry| hash.update((entry.item.index() as u32).to_le_bytes()));
        if problem.entries(option).any(|entry| entry.amount > 1) {
            problem
                .entries(option)
                .for_each(|entry| hash.update(entry.amount.to_le_bytes()));
        }
        hash.update(document.option_text(option));
        hash.update("\n");
    }
    hex(hash)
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

pub(crate) fn pieces(parts: &[Subproblem]) -> Vec<Piece> {
    let numbers = |options: &[OptionId]| options.iter().map(|option| option.index()).collect();
    let piece = |part: &Subproblem| Piece {
        force: numbers(part.forced()),
        forbid: numbers(part.forbidden()),
        share: (part.share() * SHARE_PARTS) as u64,
        weight: None,
    };
    parts.iter().map(piece).collect()
}

pub(crate) fn subproblems(pieces: &[Piece]) -> Vec<Subproblem> {
    let part = |piece: &Piece| {
        let [force, forbid] =
            [&piece.force, &piece.forbid].map(|numbers| numbers.iter().copied().map(OptionId::new));
        Subproblem::new()
            .force(force)
            .forbid(forbid)
            .with_share(piece.share as f64 / SHARE_PARTS)
    };
    pieces.iter().map(part).collect()
}

pub(crate) fn weighed(cases: &[Case]) -> Vec<Piece> {
    let piece = |Case {
                     subproblem, weight, ..
                 }: &Case| Piece {
        weight: Some(weight.to_string()),
        ..pieces(std::slice::from_ref(subproblem)).remove(0)
    };
    cases.iter().map(piece).collect()
}

pub(crate) fn cases(pieces: &[Piece]) -> Result<Vec<Case>, Error> {
    let case = |(part, piece): (Subproblem, &Piece)| {
        Ok(Case::new(
            part,
            count(piece.weight.as_deref().unwrap_or("1"))?,
        ))
    };
    subproblems(pieces)
        .into_iter()
        .zip(pieces)
        .map(case)
        .collect()
}

pub(crate) fn count(digits: &str) -> Result<Count, Error> {
    digits
        .parse()
        .map_err(|_| Error::Damaged("it is damaged".to_owned()))
}

/// A digest of what a search sets out from. It is the same for pieces that have been stored and read back.
pub(crate) fn scope(parts: &[Subproblem], cases: Option<&[Case]>) -> String {
    digest(&cases.map_or_else(|| pieces(parts), weighed))
}
