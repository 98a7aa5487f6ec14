//! What the types promise: threads, imports, and the same verbs for every kind of thing.

use crate::support::*;
use scruff::*;
use std::fmt::Debug;

in_both_dimensions!(
    every_kind_of_thing_lists_its_tags,
    a_body_leads_to_its_character_for_as_long_as_there_is_one,
    given_mass_properties_are_read_back_and_taken_back,
    a_kinematic_body_keeps_its_rotation_on_its_way_to_a_position,
    only_collisions_and_fluids_that_go_on_have_a_place,
    several_steps_count_their_speed_limits
);

macro_rules! assert_shareable {
    ($($type:ty),*) => {$(
        const _: () = {
            const fn check<T: Send + Sync + Debug>() {}
            check::<$type>()
        };
    )*};
}

macro_rules! assert_shareable_in {
    ($($d:ident)*) => {$(
        assert_shareable!(
            $d::World, $d::Snapshot, $d::Settings, $d::Pose, $d::Geometry, $d::Fluid, $d::Body, $d::BodyRef, $d::BodyMut,
            $d::Shape, $d::ShapeRef, $d::ShapeMut, $d::Joint, $d::JointRef, $d::JointMut, $d::Compound, $d::CompoundRef,
            $d::CompoundMut, $d::GroupRef, $d::GroupMut, $d::Character, $d::CharacterRef, $d::CharacterMut, $d::Movement,
            $d::Event, $d::Arbiter, $d::Pre, $d::Hit, $d::Nearest, $d::Separation, $d::DebugLine, $d::Vehicle,
            $d::VehicleRef, $d::VehicleMut, $d::Wheel, $d::WheelRef, $d::WheelContact, $d::Bone, $d::Ragdoll,
            $d::RagdollRef, $d::RagdollMut, $d::Explosion, $d::Push
        );
    )*};
}

assert_shareable_in!(d2 d3);
assert_shareable!(
    Error,
    FaceHit,
    FaceMaterials,
    Group,
    Listener,
    PreListener,
    StatusListener,
    StatusEvent,
    StepReport,
    Frame,
    Progress
);
#[cfg(feature = "scene")]
assert_shareable!(scene::Scene, scene::SceneError, scene::Report, scene::Sweep, scene::Simulation<D3>);

#[test]
fn a_glob_import_yields_to_the_users_own_names() -> Result<(), Box<dyn std::error::Error>> {
    use scruff::d2::*;
    struct Frame(usize);

    let mut world = World::new();
    world.add(Body::fixed().shape(Shape::ball(1.0)))?;
    assert_eq!(Frame(world.overlap_shape(&Geometry::ball(1.0)?, [1.5, 0.0], !0)?.len()).0, 1);
    Ok(())
}

#[test]
fn ids_tags_and_errors_print_briefly() {
    assert_eq!(
        format!("{:?}", (BodyId::from_bits(4), Tag::new(7), Tag::ANY_JOINT)),
        "(BodyId(4v0), Tag(7), ANY_JOINT)"
    );
    let refusal = d2::World::new().set_gravity([2e9, 0.0]).unwrap_err();
    assert_eq!(refusal.to_string(), "`gravity` is 2e9, but must be from -1e9 to 1e9");
}

#[test]
fn poses_compose_and_invert() {
    let (outer, inner) = (d2::Pose::new([1.0, 0.0], std::f32::consts::FRAC_PI_2), d2::Pose::at([2.0, 0.0]));
    assert_near(((outer * inner).position() - d2::Vector::new(1.0, 2.0)).norm(), 0.0, 1e-6);
    assert_near((outer.inverse().transform([1.0, 2.0]) - inner.position()).norm(), 0.0, 1e-6);
}

fn every_kind_of_thing_lists_its_tags<D: Dim>() -> Outcome {
    let (mut world, [red, blue]) = (World::<D>::new(), [Tag::new(9), Tag::new(u16::MAX)]);
    let body = world.add(Body::dynamic().tag(red).tag(blue))?;
    let shape = world.add_shape(body, Shape::ball(1.0).tag(red).tag(blue))?;
    let compound = world.add(Compound::new().tag(red).tag(blue))?;
    let character = world.add(Character::new(Shape::ball(1.0)).tag(red).tag(blue))?;
    let joint = Joint::weld(body, world.character(character)?.body(), xy::<D>(0.0, 0.0));
    let joint = world.add(joint.tag(red).tag(blue))?;
    assert!(world.body(body)?.tags().map(Tag::number).eq([Some(9), Some(u16::MAX)]));
    assert!(world.shape(shape)?.tags().eq([red, blue]) && world.joint(joint)?.tags().eq([red, blue]));
    assert!(world.compound(compound)?.tags().eq([red, blue]) && world.character(character)?.tags().eq([red, blue]));
    Ok(())
}

fn a_body_leads_to_its_character_for_as_long_as_there_is_one<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    let character = world.add(Character::new(Shape::ball(1.0)))?;
    let (body, own_shape) = (world.character(character)?.body(), world.character(character)?.shape());
    let hat = world.add_shape(body, Shape::ball(0.1))?;
    world.remove(hat);
    assert_eq!(world.body(body)?.character(), Some(character));
    #[cfg(feature = "serde")]
    assert_eq!(World::<D>::from_bytes(&world.to_bytes())?.body(body)?.character(), Some(character));
    world.remove(own_shape);
    assert_eq!((world.body(body)?.character(), world.characters().count()), (None, 0));
    Ok(())
}

fn given_mass_properties_are_read_back_and_taken_back<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    let [light, heavy] = [1.0, 2.0].map(|density| Body::dynamic().shape(Shape::ball(1.0).density(density)));
    let (light, heavy) = (world.add(light)?, world.add(heavy)?);
    let (own, other, center) = (world.body(light)?.inertia(), world.body(heavy)?.inertia(), xy::<D>(0.5, 0.0));

    let mut body = world.body_mut(light)?;
    body.set_mass(3.0)?;
    body.set_center_of_mass(center)?;
    body.set_inertia(other)?;
    let read = body.get();
    assert_eq!(
        (read.given_mass(), read.given_center_of_mass(), read.given_inertia()),
        (Some(3.0), Some(center), Some(other))
    );
    assert_eq!((read.mass(), read.center_of_mass(), read.inertia()), (3.0, center, other));

    body.set_mass(None)?;
    body.set_center_of_mass(None)?;
    body.set_inertia(None)?;
    assert_eq!((body.get().center_of_mass(), body.get().inertia()), (xy::<D>(0.0, 0.0), own));
    Ok(())
}

fn a_kinematic_body_keeps_its_rotation_on_its_way_to_a_position<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    let lift = world.add(Body::kinematic().angular_velocity(spin_about_z::<D>(30.0)))?;
    world.step(DT)?;
    let turned = world.body(lift)?.rotation();
    world.body_mut(lift)?.move_to(xy::<D>(0.0, 1.0))?;
    world.step(DT)?;
    assert_eq!(world.body(lift)?.position(), xy::<D>(0.0, 1.0));
    assert_eq!(world.body(lift)?.rotation(), turned);
    Ok(())
}

fn only_collisions_and_fluids_that_go_on_have_a_place<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let around = [Shape::ball(1.0).sensor(true), Shape::ball(1.0).fluid(Fluid::WATER), Shape::ball(1.0)];
    world.add(Body::fixed().shapes(around))?;
    let ball = world.add(Body::dynamic().at(xy::<D>(1.9, 0.0)).shape(Shape::ball(1.0)))?;
    let placed = |event: &Event<D>| [event.point().is_some(), event.normal().is_some()];
    world.step(DT)?;
    assert!(world.events().iter().map(placed).eq([[false; 2], [true; 2], [true; 2]]));
    world.remove(ball);
    world.step(DT)?;
    assert!(world.events().iter().map(placed).eq([[false; 2]; 3]));
    Ok(())
}

fn several_steps_count_their_speed_limits<D: Dim>() -> Outcome {
    let mut world = World::<D>::with_settings(Settings::new().max_speed(1.0))?;
    world.add(Body::dynamic().velocity(xy::<D>(0.0, -1.0)))?;
    let in_one = world.step(DT)?.speed_limits;
    assert!(in_one > 0);
    assert_eq!(world.step_n(DT, 3)?.speed_limits, 3 * in_one);
    assert_eq!(world.advance(2.5 * DT)?.speed_limits, 2 * in_one);
    Ok(())
}
