//! What ties an option to the items other than its owner.

/// An option, by the numbers of its items.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub(super) covers: Vec<usize>,
    pub(super) blocked_by: Vec<usize>,
}

impl Row {
    /// An option that covers these items, and so cannot be taken once any of them is covered.
    pub fn plain(items: Vec<usize>) -> Self {
        Self {
            covers: items.clone(),
            blocked_by: items,
        }
    }

    /// Makes the option cover one secondary item, and be blocked by another.
    ///
    /// It then clashes with an option that does the reverse, but not with one that does the same.
    /// So such a pair of items is one bit of a colour.
    pub fn add_side(&mut self, covers: usize, blocked_by: usize) {
        self.covers.push(covers);
        self.blocked_by.push(blocked_by);
    }
}

/// A way to keep the items of an option: [`Narrow`] or [`Wide`].
pub trait Links: Sized {
    /// Keeps these items, or gives `None` if they do not fit. `filler` is an item that may be added
    /// to both lists.
    fn new(covers: &[u16], blocked_by: &[u16], filler: u16) -> Option<Self>;
    /// The items that the option covers.
    fn covers(&self) -> &[u16];
    /// The items that rule it out.
    fn blocked_by(&self) -> &[u16];
}

/// Up to three items, with no colours. The loops over them unroll, which saves a third of a step.
#[derive(Clone, Copy, Debug)]
pub struct Narrow([u16; 3]);

impl Links for Narrow {
    fn new(covers: &[u16], blocked_by: &[u16], filler: u16) -> Option<Self> {
        let mut items = [filler; 3];
        if covers.len() > items.len() || covers != blocked_by {
            return None;
        }
        items[..covers.len()].copy_from_slice(covers);
        Some(Self(items))
    }

    #[inline(always)]
    fn covers(&self) -> &[u16] {
        &self.0
    }

    #[inline(always)]
    fn blocked_by(&self) -> &[u16] {
        &self.0
    }
}

/// Any number of items.
#[derive(Clone, Debug)]
pub struct Wide {
    covers: Box<[u16]>,
    blocked_by: Box<[u16]>,
}

impl Links for Wide {
    fn new(covers: &[u16], blocked_by: &[u16], _: u16) -> Option<Self> {
        Some(Self {
            covers: covers.into(),
            blocked_by: blocked_by.into(),
        })
    }

    #[inline(always)]
    fn covers(&self) -> &[u16] {
        &self.covers
    }

    #[inline(always)]
    fn blocked_by(&self) -> &[u16] {
        &self.blocked_by
    }
}
