//! Which shapes a query sees.

use super::shape::ShapeRef;
use crate::base::{BodyId, Dim};
use crate::parts::Parts;
use crate::store::BodyType;
use scruff_broadphase::Classes;
use scruff_filter::{Interaction, IntoLayers};
use std::borrow::Borrow;
use std::fmt;

type Predicate<'a, D> = &'a dyn Fn(ShapeRef<'_, D>) -> bool;

/// Which shapes a query sees: by default every solid one, and no sensor or fluid.
///
/// A query also takes a plain mask, such as `!0` or your own flags, in place of `QueryFilter::new().mask(mask)`.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// # let ground = world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0])))?;
/// let player = world.add(Body::dynamic().at([0.0, 2.0]).shape(Shape::ball(0.5)))?;
/// let below = world.cast_ray([0.0, 2.0], [0.0, -10.0], QueryFilter::new().excluding(player))?;
/// assert_eq!(below.map(|hit| hit.body), Some(ground));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct QueryFilter<'a, D: Dim> {
    mask: Option<u64>,
    kinds: [bool; Interaction::ALL.len()],
    body_type: Option<BodyType>,
    excluded: Option<BodyId>,
    predicate: Option<Predicate<'a, D>>,
}

impl<D: Dim> Default for QueryFilter<'_, D> {
    #[inline(always)]
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, D: Dim> QueryFilter<'a, D> {
    /// Every solid shape.
    #[inline(always)]
    pub fn new() -> Self {
        const {
            let mut kinds = [false; Interaction::ALL.len()];
            kinds[Interaction::Collision as usize] = true;
            Self { mask: None, kinds, body_type: None, excluded: None, predicate: None }
        }
    }

    /// Only shapes on one of these layers. A sensor's layers are its filter's sensor group, a fluid's are its fluid
    /// group, and a solid's are its collision group.
    #[inline(always)]
    pub fn mask<M>(self, mask: impl IntoLayers<M>) -> Self {
        Self { mask: Some(mask.into_layers().bits()), ..self }
    }

    /// Sees these kinds of shape, in place of solids alone. A solid, which is neither a sensor nor a fluid, is
    /// [`Interaction::Collision`].
    pub fn kinds(mut self, kinds: impl IntoIterator<Item = impl Borrow<Interaction>>) -> Self {
        self.kinds = Default::default();
        kinds.into_iter().for_each(|kind| self.kinds[*kind.borrow() as usize] = true);
        self
    }

    /// Only the shapes of bodies of this type.
    pub fn body_type(self, body_type: BodyType) -> Self {
        Self { body_type: Some(body_type), ..self }
    }

    /// None of this one body's shapes. A stale id excludes nothing.
    pub fn excluding(self, body: BodyId) -> Self {
        Self { excluded: Some(body), ..self }
    }

    /// Only shapes for which `predicate` is true. It is asked last, about shapes near the query, in no set order and
    /// perhaps more than once.
    pub fn matching(self, predicate: &'a dyn Fn(ShapeRef<'_, D>) -> bool) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    pub(super) fn classes(&self) -> Classes {
        match self.body_type {
            // Characters are among the moving shapes.
            None | Some(BodyType::Kinematic) => Classes::ALL,
            Some(BodyType::Dynamic) => Classes::MOVING,
            Some(BodyType::Static) => Classes::STATIC,
        }
    }

    #[inline]
    pub(super) fn accepts(&self, parts: &Parts<D>, index: u32) -> bool {
        let shape = parts.store.shape(index);
        let (sensor, fluid) = (shape.spec.sensor, shape.spec.fluid().is_some());
        let wanted =
            |kind| self.kinds[kind as usize] && self.mask.is_none_or(|mask| shape.spec.filter.group(kind) & mask != 0);
        let of_wanted_kind = match sensor || fluid {
            true => (sensor && wanted(Interaction::Sensor)) || (fluid && wanted(Interaction::Fluid)),
            false => wanted(Interaction::Collision),
        };
        of_wanted_kind
            && self.excluded.is_none_or(|body| body.0.index != shape.body || body != parts.store.body_id(shape.body))
            && self.body_type.is_none_or(|body_type| parts.store.body(shape.body).spec.body_type == body_type)
            && self.predicate.is_none_or(|predicate| predicate(ShapeRef { parts, index }))
    }
}

impl<D: Dim> fmt::Debug for QueryFilter<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("QueryFilter");
        fields.field("mask", &self.mask).field("excluded", &self.excluded).finish_non_exhaustive()
    }
}

mod sealed {
    pub trait Sealed<Marker> {}

    impl<D: super::Dim> Sealed<()> for super::QueryFilter<'_, D> {}
    impl<M, L: super::IntoLayers<M>> Sealed<(M,)> for L {}
}

/// What a query takes as its filter: a [`QueryFilter`], or a mask of any type that is [`IntoLayers`].
///
/// `Marker` keeps the implementations apart, and is always inferred. It cannot be implemented elsewhere.
pub trait IntoQueryFilter<'a, D: Dim, Marker>: sealed::Sealed<Marker> {
    /// The filter.
    fn into_query_filter(self) -> QueryFilter<'a, D>;
}

impl<'a, D: Dim> IntoQueryFilter<'a, D, ()> for QueryFilter<'a, D> {
    #[inline(always)]
    fn into_query_filter(self) -> Self {
        self
    }
}

impl<'a, D: Dim, M, L: IntoLayers<M>> IntoQueryFilter<'a, D, (M,)> for L {
    #[inline(always)]
    fn into_query_filter(self) -> QueryFilter<'a, D> {
        QueryFilter::new().mask(self)
    }
}
