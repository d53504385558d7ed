//! Pointers to the right command, for likely slips.

use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::io::guess;
use crate::io::input::Input;

fn guess_file(path: &Path) -> Option<&'static str> {
    let by_name = path
        .extension()
        .is_some_and(|extension| extension == "dlx" || extension == "job")
        .then_some("cover");
    by_name.or_else(|| {
        guess::problem(
            &Input::open(Some(path).filter(|path| path.is_file())?)
                .ok()?
                .origin,
        )
    })
}

/// Adds the command that was probably meant, where the problem or the verb has been left out.
pub fn explain(mut error: clap::Error, cli: &clap::Command) -> clap::Error {
    if error.kind() != ErrorKind::InvalidSubcommand {
        return error;
    }
    let words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let has_verb = |problem: &clap::Command, verb: &str| problem.find_subcommand(verb).is_some();
    let mut problem = None;
    let mut verb = None;
    let mut rest = Vec::new();
    for word in &words {
        if problem.is_none() && cli.find_subcommand(word).is_some() {
            problem = Some(word.as_str());
        } else if verb.is_none() && cli.get_subcommands().any(|problem| has_verb(problem, word)) {
            verb = Some(word.as_str());
        } else {
            rest.push(word.as_str());
        }
    }
    let is_operand = |word: &&str| {
        word.contains(['.', '/']) || Path::new(word).exists() || word.parse::<u32>().is_ok()
    };
    // A first word that is neither known nor an operand is a typo, for which clap has its own tip.
    let starts_unknown = rest.first().copied() == words.first().map(String::as_str);
    if (starts_unknown || verb.is_none()) && !rest.first().is_some_and(is_operand) {
        return error;
    }
    let verb = verb.unwrap_or("solve");
    let takers: Vec<&str> = cli
        .get_subcommands()
        .filter(|problem| has_verb(problem, verb))
        .map(clap::Command::get_name)
        .collect();
    let problem = problem.or_else(|| rest.iter().find_map(|word| guess_file(Path::new(word))));
    let command = |problem| [&["dlx", problem, verb], &rest[..]].concat().join(" ");
    let tip = match problem.filter(|problem| takers.contains(problem)) {
        Some(problem) => format!(
            "name the problem, then the verb: try `{}`",
            command(problem)
        ),
        None => match problem.and_then(|problem| cli.find_subcommand(problem)) {
            Some(problem) => {
                let verbs: Vec<&str> = problem
                    .get_subcommands()
                    .map(clap::Command::get_name)
                    .collect();
                format!(
                    "`{verb}` is a verb of {}; {problem} has {}",
                    takers.join(", "),
                    verbs.join(", ")
                )
            }
            None => format!(
                "`{verb}` is a verb of {}: try `{}`",
                takers.join(", "),
                command(takers[0])
            ),
        },
    };
    error.remove(ContextKind::SuggestedSubcommand);
    error.insert(
        ContextKind::Suggested,
        ContextValue::StyledStrs(vec![tip.into()]),
    );
    error
}
