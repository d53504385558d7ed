//! Pointers to the right command, for likely slips such as `dlx solve rota.dlx` or `dlx queens 8`.

use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::io::guess;
use crate::io::input::Input;

/// Adds the command that was probably meant, where the problem or the verb has been left out.
pub fn explain(mut error: clap::Error, cli: &Command) -> clap::Error {
    if error.kind() != ErrorKind::InvalidSubcommand {
        return error;
    }
    let words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let typed = CommandLine::sort(&words, cli);
    if typed.is_typo() {
        return error;
    }

    let tip = typed.tip(cli);
    error.remove(ContextKind::SuggestedSubcommand);
    error.insert(
        ContextKind::Suggested,
        ContextValue::StyledStrs(vec![tip.into()]),
    );
    error
}

/// The words that were typed, sorted by what they seem to be.
struct CommandLine<'a> {
    first_word: Option<&'a str>,
    problem: Option<&'a str>,
    verb: Option<&'a str>,
    rest: Vec<&'a str>,
}

impl<'a> CommandLine<'a> {
    fn sort(words: &'a [String], cli: &Command) -> Self {
        let mut line = Self {
            first_word: words.first().map(String::as_str),
            problem: None,
            verb: None,
            rest: Vec::new(),
        };
        for word in words {
            if line.problem.is_none() && cli.find_subcommand(word).is_some() {
                line.problem = Some(word);
            } else if line.verb.is_none() && !problems_with_verb(cli, word).is_empty() {
                line.verb = Some(word);
            } else {
                line.rest.push(word);
            }
        }
        line
    }

    /// Whether a word that is neither known nor an operand stands for the problem or the verb. Clap has its own tip for that.
    fn is_typo(&self) -> bool {
        let first_unknown = self.rest.first().copied();
        let starts_unknown = first_unknown == self.first_word;
        (starts_unknown || self.verb.is_none()) && !first_unknown.is_some_and(is_operand)
    }

    fn tip(&self, cli: &Command) -> String {
        let verb = self.verb.unwrap_or("solve");
        let takers = problems_with_verb(cli, verb);
        let guess = || {
            self.rest
                .iter()
                .find_map(|word| guess_file(Path::new(word)))
        };
        let problem = self.problem.or_else(guess);
        let command = |problem| [&["dlx", problem, verb], &self.rest[..]].concat().join(" ");

        if let Some(problem) = problem
            && takers.contains(&problem)
        {
            return format!(
                "name the problem, then the verb: try `{}`",
                command(problem)
            );
        }

        let owners = takers.join(", ");
        match problem.and_then(|problem| cli.find_subcommand(problem)) {
            Some(problem) => {
                let verbs: Vec<&str> = problem.get_subcommands().map(Command::get_name).collect();
                format!(
                    "`{verb}` is a verb of {owners}; {problem} has {}",
                    verbs.join(", ")
                )
            }
            None => format!(
                "`{verb}` is a verb of {owners}: try `{}`",
                command(takers[0])
            ),
        }
    }
}

fn problems_with_verb<'a>(cli: &'a Command, verb: &str) -> Vec<&'a str> {
    cli.get_subcommands()
        .filter(|problem| problem.find_subcommand(verb).is_some())
        .map(Command::get_name)
        .collect()
}

/// Whether a word looks like a file or a number.
fn is_operand(word: &str) -> bool {
    word.contains(['.', '/']) || Path::new(word).exists() || word.parse::<u32>().is_ok()
}

/// The problem that a file seems to be for, by its name or else by its start.
fn guess_file(path: &Path) -> Option<&'static str> {
    let extension = path.extension().unwrap_or_default();
    if extension == "dlx" || extension == "job" {
        return Some("cover");
    }
    if !path.is_file() {
        return None;
    }
    let input = Input::open(path).ok()?;
    guess::problem(&input.origin)
}
