//! The files that outlive a run: checkpoints, jobs and results.
//!
//! Each is one line of JSON with its `format`, its `version` and a `checksum`. Every later release
//! must read them, so the fields of a version never change, and none speaks of an engine's insides.

use anyhow::{Context, Result, bail};
use dlx_solver::format::Document;
use dlx_solver::{OptionId, Subproblem};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::load::InputFormat;

const VERSION: u64 = 1;
/// Shares are stored as whole numbers of this many parts, which print alike everywhere.
const SHARE_PARTS: f64 = 1e15;

pub trait Stored: Serialize + DeserializeOwned {
    const FORMAT: &'static str;
    const NOUN: &'static str;

    /// The line to store.
    fn seal(&self) -> Vec<u8> {
        let mut sealed = json!({ "format": Self::FORMAT, "version": VERSION });
        if let (Value::Object(sealed), Value::Object(fields)) = (&mut sealed, json!(self)) {
            sealed.extend(fields);
        }
        sealed["checksum"] = digest(&sealed).into();
        format!("{sealed}\n").into_bytes()
    }

    fn unseal(mut sealed: Value) -> Result<Self> {
        if sealed["format"] != Self::FORMAT {
            bail!("it is not a {} file", Self::NOUN);
        }
        if sealed["version"] != VERSION {
            bail!("it has format version {}, and this release reads version {VERSION}", sealed["version"]);
        }
        let checksum = sealed.as_object_mut().and_then(|fields| fields.remove("checksum"));
        if checksum.is_none_or(|checksum| checksum != digest(&sealed)) {
            bail!("it is damaged: its checksum does not match");
        }
        serde_json::from_value(sealed).context("it is damaged")
    }

    fn parse(text: &[u8]) -> Result<Self> {
        Self::unseal(
            serde_json::from_slice(text)
                .with_context(|| format!("it is damaged, or not a {} file", Self::NOUN))?,
        )
    }
}

fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The SHA-256 of a value as compact JSON with sorted keys.
pub fn digest(value: &impl Serialize) -> String {
    let mut value = json!(value);
    value.sort_all_objects();
    hex(Sha256::new_with_prefix(value.to_string()))
}

/// A SHA-256 of the items with their bounds, and of the options with their items and their text.
/// Comments, blank lines and the file's encoding do not count.
pub fn fingerprint(document: &Document) -> String {
    let (problem, mut hash) = (document.problem(), Sha256::new());
    for item in problem.items() {
        let bounds = problem
            .multiplicity(item)
            .map_or_else(|| "|".to_owned(), |times| format!("{}:{}|", times.start(), times.end()));
        hash.update(bounds + document.item_name(item) + "\n");
    }
    for option in problem.options() {
        hash.update((problem.entries(option).len() as u32).to_le_bytes());
        problem.entries(option).for_each(|entry| hash.update((entry.item.index() as u32).to_le_bytes()));
        hash.update(document.option_text(option));
        hash.update("\n");
    }
    hex(hash)
}

/// A [`Subproblem`].
#[derive(Serialize, Deserialize)]
pub struct Piece {
    force: Vec<usize>,
    forbid: Vec<usize>,
    share: u64,
}

pub fn pieces(parts: &[Subproblem]) -> Vec<Piece> {
    let numbers = |options: &[OptionId]| options.iter().map(|option| option.index()).collect();
    let piece = |part: &Subproblem| Piece {
        force: numbers(part.forced()),
        forbid: numbers(part.forbidden()),
        share: (part.share() * SHARE_PARTS) as u64,
    };
    parts.iter().map(piece).collect()
}

pub fn subproblems(pieces: &[Piece]) -> Vec<Subproblem> {
    let part = |piece: &Piece| {
        let [force, forbid] =
            [&piece.force, &piece.forbid].map(|numbers| numbers.iter().copied().map(OptionId::new));
        Subproblem::new().force(force).forbid(forbid).with_share(piece.share as f64 / SHARE_PARTS)
    };
    pieces.iter().map(part).collect()
}

/// Which part of which split of which problem.
#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    pub problem: String,
    pub split: String,
    /// From 1.
    pub part: usize,
    pub parts: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    #[serde(flatten)]
    pub part: Part,
    pub subproblems: Vec<Piece>,
    pub prefer: Vec<String>,
    pub avoid: Vec<String>,
    pub input: InputFormat,
    /// The whole problem file.
    pub text: String,
}

impl Stored for Job {
    const FORMAT: &'static str = "dlx-job";
    const NOUN: &'static str = "job";
}

/// What `count` prints in JSON.
#[derive(Serialize, Deserialize)]
pub struct Tally {
    /// `counted`, `limit` or `unknown`.
    pub status: String,
    pub count: Option<String>,
    /// For a count that was stopped, the solutions seen by then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct JobResult {
    #[serde(flatten)]
    pub part: Part,
    #[serde(flatten)]
    pub tally: Tally,
}

impl Stored for JobResult {
    const FORMAT: &'static str = "dlx-result";
    const NOUN: &'static str = "result";
}

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub problem: String,
    /// A digest of the subproblems that the search set out from: the assumptions, or the job.
    pub scope: String,
    /// `count`, `solve text` or `solve json`.
    pub task: String,
    /// The solutions that are not in `remaining`.
    pub solutions: String,
    /// How many bytes of the partial output hold those solutions.
    pub output_bytes: u64,
    pub remaining: Vec<Piece>,
}

impl Stored for Checkpoint {
    const FORMAT: &'static str = "dlx-checkpoint";
    const NOUN: &'static str = "checkpoint";
}
