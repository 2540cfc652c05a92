//! Unions, intersections and holes, in the form that the stencil builds them from.

use glam::Affine2;

use crate::ui::shape::{Shape, ShapeKind};

/// A mask's shape as a formula, with every inversion moved down to the leaves.
pub(super) enum Term<'a> {
    Leaf {
        shape: &'a Shape,
        transform: Affine2,
        inverted: bool,
    },
    All(Vec<Self>),
    /// Those that are not plain leaves come first.
    Any(Vec<Self>),
}

impl<'a> Term<'a> {
    pub fn new(shape: &'a Shape, transform: Affine2, inverted: bool) -> Self {
        let ShapeKind::Compound(group) = &shape.0 else { return Self::Leaf { shape, transform, inverted } };
        let all = group.intersect != inverted;
        let mut terms = Vec::new();
        for member in &group.members {
            match (Self::new(member, transform * group.transform, inverted), all) {
                (Self::All(inner), true) | (Self::Any(inner), false) => terms.extend(inner),
                (term, _) => terms.push(term),
            }
        }
        if terms.len() == 1 {
            terms.remove(0)
        } else if all {
            Self::All(terms)
        } else {
            terms.sort_by_key(Self::is_plain);
            Self::Any(terms)
        }
    }

    /// Whether raising it leaves alone the pixels that are already raised.
    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Leaf { inverted: false, .. })
    }

    pub fn is_hole(&self) -> bool {
        matches!(self, Self::Leaf { inverted: true, .. })
    }

    /// The levels that it uses while it is being raised.
    pub fn height(&self) -> usize {
        match self {
            Self::Leaf { .. } => 1,
            Self::All(terms) => {
                let each = terms.iter().enumerate().filter(|(_, term)| !term.is_hole());
                each.map(|(index, term)| term.height() + usize::from(index > 0)).fold(1, usize::max)
            }
            Self::Any(terms) => Self::tallest(terms) + usize::from(terms.get(1).is_some_and(|term| !term.is_plain())),
        }
    }

    pub fn tallest(terms: &[Self]) -> usize {
        terms.iter().map(Self::height).fold(1, usize::max)
    }
}
