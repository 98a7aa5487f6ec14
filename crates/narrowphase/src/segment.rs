//! Closest points of segments.

use scruff_math::Vect;
use scruff_math::prelude::*;

#[derive(Clone, Copy, Debug)]
pub struct Segment<S: Space> {
    pub start: Vect<S>,
    pub span: Vect<S>,
}

impl<S: Space> Segment<S> {
    #[inline(always)]
    pub fn between(start: Vect<S>, end: Vect<S>) -> Self {
        Self { start, span: end - start }
    }

    #[inline(always)]
    pub fn around(center: Vect<S>, half_span: Vect<S>) -> Self {
        Self { start: center - half_span, span: half_span * 2.0 }
    }

    #[inline(always)]
    pub fn at(&self, fraction: f32) -> Vect<S> {
        self.start + self.span * fraction
    }

    #[inline(always)]
    pub fn nearest(&self, point: Vect<S>) -> Vect<S> {
        self.at(((point - self.start).dot(self.span) / self.span.length_squared()).clamped(0.0, 1.0))
    }

    /// How far along each segment their closest points are.
    #[inline(always)]
    pub fn closest_fractions(&self, other: &Self) -> [f32; 2] {
        let offset = other.start - self.start;
        let inverses = [self.span.length_squared().inverse_or_zero(), other.span.length_squared().inverse_or_zero()];
        let (shared, ahead) = (self.span.dot(other.span), other.span.dot(offset));
        // Working with the part of this segment that is across the other stays precise when they are near parallel.
        let across = self.span - other.span * (shared * inverses[1]);
        let first = (across.dot(offset) / across.length_squared()).clamped(0.0, 1.0);
        let second = ((shared * first - ahead) * inverses[1]).clamped(0.0, 1.0);
        [((shared * second + self.span.dot(offset)) * inverses[0]).clamped(0.0, 1.0), second]
    }

    #[inline(always)]
    pub fn closest_points(&self, other: &Self) -> [Vect<S>; 2] {
        let [first, second] = self.closest_fractions(other);
        [self.at(first), other.at(second)]
    }
}

/// Each edge of a polygon. A segment gives both of its directions.
#[inline(always)]
pub fn edges<S: Space>(corners: &[Vect<S>]) -> impl Iterator<Item = Segment<S>> {
    (0..corners.len()).map(|i| Segment::between(corners[i], corners[if i + 1 == corners.len() { 0 } else { i + 1 }]))
}
