//! An argument as a sentence or two.

use super::Argument;

impl Argument {
    /// A line that says why its [`full`](Self::full) items are full; nothing, if it has none.
    pub fn premise_in_words(&self) -> &'static str {
        let premise =
            "Some of these may be left short, but there is no room to spare, so none is.\n";
        if self.full.is_empty() { "" } else { premise }
    }

    /// What follows from its weights, which the caller has shown. `option` is the word for one, such as `piece`.
    pub fn sums_in_words(&self, option: &str) -> String {
        let Self {
            modulus,
            need,
            room,
            surplus,
            ..
        } = self;
        if let Some(modulus) = modulus {
            let premise = self.premise_in_words();
            let remainder = need % u128::from(*modulus);
            return format!(
                "{premise}Every {option} weighs a multiple of {modulus}. But a solution weighs {need}, which leaves {remainder} over.\n"
            );
        }
        let supply = match surplus {
            0 => format!("No {option} weighs more than 0."),
            _ => format!("Those {option}s that weigh more than 0 come to {surplus} together."),
        };
        let least = need - room;
        format!("{supply} But a solution weighs at least {need} - {room} = {least}.\n")
    }
}
