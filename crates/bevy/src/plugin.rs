//! The plugin: which components it watches, and when its systems run.

use crate::changes::{Changes, Reach, Scans, enrol_with, watch, watch_hierarchy, watch_motion};
use crate::components::*;
use crate::dimension::{D2, D3, Dimension};
use crate::events::{BodySlept, BodyWoke, Contact, JointBroke, deliver};
use crate::frames::same;
use crate::interpolation::{end_interpolation, interpolate};
use crate::physics_world::PhysicsWorld;
use crate::report::PhysicsError;
use crate::rollback::{Columns, Holders, save_with_snapshots};
use crate::settings::PhysicsSettings;
use crate::step::step;
use crate::sync::sync;
use crate::write_back::write_back;
use bevy_app::FixedMain;
use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_reflect::GetTypeRegistration;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

/// Adds one dimension's physics. It needs Bevy's `TimePlugin`, which `MinimalPlugins` has.
#[derive(Clone, Debug)]
#[must_use]
pub struct PhysicsPlugin<D: Dimension> {
    settings: PhysicsSettings<D>,
    schedule: InternedScheduleLabel,
}

/// The parts of physics, to order your systems by. The first four run in this order in `FixedPostUpdate`. Both
/// dimensions share them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PhysicsSystems {
    /// Brings changes of entities to the engine.
    Sync,
    /// Applies forces, moves characters and takes the step.
    Step,
    /// Writes the `Transform` and [`Velocity`] of what has moved.
    WriteBack,
    /// Sends messages and triggers observers.
    Events,
    /// Eases transforms, in `RunFixedMainLoop` after the frame's steps.
    Interpolate,
}

impl<D: Dimension> Default for PhysicsPlugin<D> {
    fn default() -> Self {
        Self::new(PhysicsSettings::default())
    }
}

impl<D: Dimension> PhysicsPlugin<D> {
    /// Starts with these settings, unless the app has the resource already.
    pub fn new(settings: PhysicsSettings<D>) -> Self {
        Self { settings, schedule: FixedPostUpdate.intern() }
    }

    /// Sets [`PhysicsSettings::length_unit`]: for a game in pixels, how many of them make a metre.
    pub fn with_length_unit(mut self, units_per_metre: f32) -> Self {
        self.settings.length_unit = units_per_metre;
        self
    }

    /// Takes a step whenever `schedule` runs, in place of `FixedPostUpdate`, as a rollback library may need. Unless
    /// that runs once for each tick of `Time<Fixed>`, turn [`PhysicsSettings::interpolate`] off.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    fn install(&self, app: &mut App) {
        if !app.world().contains_resource::<PhysicsSettings<D>>() {
            app.insert_resource(self.settings);
        }
        app.register_type::<PhysicsSettings<D>>().init_resource::<Time<Fixed>>().init_resource::<PhysicsWorld<D>>();
        app.init_resource::<Changes<D>>().init_resource::<Scans<D>>().init_resource::<Columns<D>>();
        app.add_message::<Contact<D>>().add_message::<PhysicsError>();
        app.add_message::<JointBroke>().add_message::<BodyWoke>().add_message::<BodySlept>();
        register_components::<D>(app);
        self.add_systems(app);
        #[cfg(feature = "mesh")]
        crate::mesh::install::<D>(app);
    }

    fn add_systems(&self, app: &mut App) {
        use PhysicsSystems::*;
        app.configure_sets(self.schedule, (Sync, Step, WriteBack, Events).chain());

        let systems = (
            sync::<D>.in_set(Sync),
            step::<D>.in_set(Step),
            write_back::<D>.in_set(WriteBack),
            deliver::<D>.in_set(Events),
        );
        app.add_systems(self.schedule, systems);
        // So that queries in the first frame see what was spawned at startup.
        app.add_systems(PostStartup, sync::<D>.in_set(Sync));
        app.add_systems(FixedMain, end_interpolation::<D>.before(FixedMain::run_fixed_main));
        app.configure_sets(RunFixedMainLoop, Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        app.add_systems(RunFixedMainLoop, interpolate::<D>.in_set(Interpolate));
    }
}

// One generic impl would be compiled in the user's crate, anew for each of their edits and unoptimised in debug builds.
impl Plugin for PhysicsPlugin<D2> {
    fn build(&self, app: &mut App) {
        self.install(app);
    }
}

impl Plugin for PhysicsPlugin<D3> {
    fn build(&self, app: &mut App) {
        self.install(app);
    }
}

impl<D: Dimension> PhysicsWorld<D> {
    /// Brings changes of entities to the engine now, so that queries see them before the next step. It is also a
    /// command: `commands.queue(PhysicsWorld::sync)`. Peers that compare hashes must all call it in the same tick.
    ///
    /// # Panics
    ///
    /// If this dimension's plugin has not been added.
    pub fn sync(world: &mut World) {
        sync::<D>(world);
    }
}

fn register_components<D: Dimension>(app: &mut App) {
    macro_rules! each {
        ($call:ident $arguments:tt: $($component:ty),*) => {$( $call::<D, $component> $arguments; )*};
    }
    each!(enrol_with(app.world_mut()): D::RigidBody, CharacterController<D>, Collider<D>, Joint<D>, Vehicle<D>);
    each!(enrol_with(app.world_mut()): InteractionGroup);
    // What decides a collider's body, or is inherited from that.
    each!(register(app, Some(Reach::Subtree)):
        D::RigidBody, CharacterController<D>, Density, Friction, Restitution, RollingResistance,
        CollisionFilter, SensorFilter, FluidFilter, DecideContacts);
    each!(register(app, Some(Reach::Entity)):
        Mass, CenterOfMass<D>, AngularInertia<D>, Damping, GravityScale, LockedAxes, Bullet, NeverSleep,
        NoInterpolation, PhysicsDisabled, Collider<D>, Sensor, Fluid<D>, OneWay<D>, SurfaceVelocity<D>,
        InteractionGroup, InGroup, Joint<D>, Vehicle<D>);
    each!(register(app, Some(Reach::Forces)): Forces<D>);
    // What each step reads or writes anyway.
    each!(register(app, None):
        Velocity<D>, ConstantForce<D>, KinematicTarget<D>, CharacterMotion<D>, CharacterState<D>,
        VehicleControls, VehicleState, FollowWheel);

    let world = app.world_mut();
    watch_motion::<D>(world);
    watch_hierarchy::<D>(world);
    each!(save_with_snapshots(world, Holders::MembersAndAncestors, same): Transform, ChildOf);
    each!(save_with_snapshots(world, Holders::Members, |_, _| true): Disabled);
}

fn register<D: Dimension, C: Component + Clone + PartialEq + GetTypeRegistration>(app: &mut App, reach: Option<Reach>) {
    app.register_type::<C>();
    save_with_snapshots::<D, C>(app.world_mut(), Holders::Members, same);
    if let Some(reach) = reach {
        watch::<D, C>(app.world_mut(), reach);
    }
}
