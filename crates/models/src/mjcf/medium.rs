//! What `<option>` says of the world: gravity, and the air or water that everything is in.

use super::defaults::Layered;
use super::{Reader, within};
use crate::error::{Result, quoted};
use crate::mass::Mass;
use crate::plan::{Link, Part};
use crate::pose::{Frame, Vector};
use scruff_world::{BodyType, Fluid, Geometry, InteractionFilter};
use std::f64::consts::PI;

/// The fluid layer by which a medium acts on geoms alone.
pub(super) const MEDIUM_LAYER: u64 = 1 << 63;
/// How far a medium reaches above the model (m).
const CEILING: f64 = 1e4;
/// A fluid's viscous drag goes by its density, so a medium that has none is given this (kg/m³).
const THINNEST: f64 = 1e-3;
/// The flags that are heeded, or that only tune MuJoCo's own solver.
const KNOWN_FLAGS: [&str; 14] = [
    "contact",
    "equality",
    "gravity",
    "clampctrl",
    "warmstart",
    "refsafe",
    "sensor",
    "midphase",
    "eulerdamp",
    "autoreset",
    "nativeccd",
    "multiccd",
    "island",
    "energy",
];

impl Reader<'_, '_> {
    pub(super) fn is_disabled(&self, flag: &str) -> bool {
        within(self.root, "option").filter_map(|flags| flags.get(flag)).last() == Some("disable")
    }

    pub(super) fn read_medium(&mut self) -> Result<()> {
        for flags in within(self.root, "option") {
            for (flag, _) in
                flags.attributes().filter(|&(flag, state)| state == "disable" && !KNOWN_FLAGS.contains(&flag))
            {
                self.loader.unsupported(flags.place(), format!("disabling {}", quoted(flag)))?;
            }
        }
        let option = Layered::of_all(self.root, "option");
        let gravity = option.exactly("gravity", self.plan.gravity.into())?;
        self.plan.gravity = if self.is_disabled("gravity") { Vector::zeros() } else { gravity.into() };

        let (density, viscosity) = (option.amount("density", 0.0)?, option.amount("viscosity", 0.0)?);
        if density > 0.0 || viscosity > 0.0 {
            let (form_drag, density) = if density > 0.0 { (1.0, density) } else { (0.0, THINNEST) };
            // MuJoCo's medium drags, and does not lift.
            let fluid = Fluid::new(density as f32, (viscosity * self.stokes_drag() / density) as f32)
                .form_drag(form_drag)
                .gravity([0.0; 3])
                .current(option.exactly("wind", [0.0; 3])?.map(|speed| speed as f32));
            let filter =
                InteractionFilter::default().collision(0u64, 0u64).sensor(0u64, 0u64).fluid(MEDIUM_LAYER, MEDIUM_LAYER);
            let all = Geometry::half_space([0.0, 0.0, 1.0]).map_err(|error| option.own.invalid(error))?;
            let part = Part::new(all, Frame::translation(0.0, 0.0, CEILING))
                .dressed(|shape| shape.fluid(fluid).filter(filter));
            self.plan.medium = Some(self.plan.add(Link::fixed("medium", Frame::identity(), vec![part])));
        }
        Ok(())
    }

    /// The drag on all the bodies for each unit of viscosity, speed and volume. As in MuJoCo, each counts as a ball
    /// whose radius is the mean half size of the box that has its inertia.
    fn stokes_drag(&self) -> f64 {
        let (mut drag, mut volume) = (0.0, 0.0);
        for link in self.plan.links.iter().filter(|link| link.body_type == BodyType::Dynamic && !link.parts.is_empty())
        {
            let Mass { mass, inertia, .. } = link.mass;
            let half_size = |axis: usize| (1.5 * (inertia.trace() - 2.0 * inertia[(axis, axis)]).abs() / mass).sqrt();
            drag += 6.0 * PI * (0..3).map(half_size).sum::<f64>() / 3.0;
            volume += link.parts.iter().map(|part| Mass::of(part).mass).sum::<f64>();
        }
        if volume > 0.0 { drag / volume } else { 0.0 }
    }
}
