//! Setting off explosions.

use super::query_filter::{IntoQueryFilter, QueryFilter};
use super::world::World;
use crate::base::{Dim, Error};
use crate::query::{Explosion, Push};

impl<D: Dim> World<D> {
    /// Pushes, at once, the dynamic bodies and characters that have a shape which is in reach and passes `filter`. It
    /// gives what each took, in the order of their ids.
    ///
    /// ```
    /// # use scruff::d2::*;
    /// # let mut world = World::new();
    /// let barrel = world.add(Body::dynamic().at([2.5, 0.0]).shape(Shape::ball(0.5)).mass(10.0))?;
    /// let pushes = world.explode(Explosion::new([0.0, 0.0], 4.0, 100.0), !0)?;
    /// // It is 1 m wide, and half way out.
    /// assert_eq!((pushes[0].body, pushes[0].impulse.x), (barrel, 50.0));
    /// assert_eq!(world.body(barrel)?.velocity().x, 5.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] for one of its numbers, or for a velocity beyond 10⁹ that it would give.
    #[doc(alias("blast", "radial impulse"))]
    pub fn explode<'a, M>(
        &mut self,
        explosion: Explosion<D>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Vec<Push<D>>, Error> {
        (D::entries().explode)(self, &explosion, &filter.into_query_filter())
    }

    pub(super) fn set_off(&mut self, explosion: &Explosion<D>, filter: &QueryFilter<D>) -> Result<Vec<Push<D>>, Error> {
        let pushes = self.query(filter).pushes(explosion)?;
        let mut editor = self.parts.editor();
        let kicks =
            || pushes.iter().map(|push| (push.body.0.index, push.impulse.into(), D::spin_in(push.angular_impulse)));
        kicks().try_for_each(|(body, impulse, angular)| editor.kicked(body, impulse, angular).map(drop))?;
        for (body, impulse, angular) in kicks() {
            if editor.kick(body, impulse, angular)? {
                editor.wake(body);
            }
        }
        Ok(pushes)
    }
}
