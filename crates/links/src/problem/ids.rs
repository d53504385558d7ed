//! The numbers of items and options, and what an option says of an item.

use std::fmt;

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[expect(clippy::exhaustive_structs, reason = "it is just a number")]
        pub struct $name(pub u32);

        impl $name {
            /// The identifier with this number, counted from 0 in the order of adding.
            ///
            /// A number too large for any problem gives an identifier that every problem refuses.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(if index < u32::MAX as usize { index as u32 } else { u32::MAX })
            }

            /// Its number, counted from 0 in the order of adding.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

index_type! {
    /// An item (a column): something to be covered.
    ItemId
}
index_type! {
    /// An option (a row): a set of items that a solution may take.
    OptionId
}

impl ItemId {
    /// A use of this secondary item that gets along with other uses of the same colour.
    #[inline]
    pub const fn coloured(self, colour: u32) -> Entry {
        Entry {
            item: self,
            colour: Some(colour),
            amount: 1,
        }
    }

    /// A use of this primary item that counts so many times, as a shift counts its hours towards a
    /// contract.
    #[inline]
    pub const fn times(self, amount: u32) -> Entry {
        Entry {
            item: self,
            colour: None,
            amount,
        }
    }
}

/// One item of an option, with its colour or its amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(
    clippy::exhaustive_structs,
    reason = "readers and engines make and match it"
)]
pub struct Entry {
    /// The item.
    pub item: ItemId,
    /// The colour that the option gives it.
    pub colour: Option<u32>,
    /// How many times the option covers it.
    pub amount: u32,
}

impl From<ItemId> for Entry {
    #[inline]
    fn from(item: ItemId) -> Self {
        item.times(1)
    }
}

/// How soon the search should branch on an item. It never changes the set of solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// Before every other item.
    First,
    /// When it looks best.
    #[default]
    Normal,
    /// After every other item.
    Last,
}
