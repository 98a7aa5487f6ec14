//! A body whose numbers overflow, though each of its arguments is within the limits.

use crate::support::*;
use scruff::*;

in_both_dimensions!(a_body_that_overflows_is_set_aside_and_the_rest_go_on);

/// A box falls on a floor, beside a pool whose buoyancy on a balloon is over 10⁴⁰ m/s².
fn scene<D: Space>() -> Result<(World<D>, BodyId), Error> {
    let (mut world, lead) = (World::new(), Fluid::new(1e9, 0.0).gravity(xy::<D>(0.0, -1e9)));
    world.add(Body::fixed().shape(Shape::half_space(xy::<D>(0.0, 1.0))))?;
    world.add(Body::fixed().at(xy::<D>(5e3, 0.0)).shape(cube(3e3).fluid(lead)))?;
    let bystander = world.add(Body::dynamic().at(xy::<D>(0.0, 1.0)).shape(cube(0.5)))?;
    Ok((world, bystander))
}

fn a_body_that_overflows_is_set_aside_and_the_rest_go_on<D: Space>() -> Result<(), Error> {
    let ((mut world, bystander), (mut unharmed, _)) = (scene::<D>()?, scene::<D>()?);
    let place = xy::<D>(5e3, 1024.0);
    let balloon = world.add(Body::dynamic().at(place).shape(cube(512.0)).mass(1e-18))?;
    let before = world.snapshot();

    assert_eq!(world.step(DT)?.set_aside, [balloon]);
    let body = world.body(balloon)?;
    assert_eq!((body.body_type(), body.position(), body.velocity()), (BodyType::Static, place, xy::<D>(0.0, 0.0)));
    assert_eq!(world.validate(), Ok(()));
    let hit = world.cast_ray(xy::<D>(5e3, 2048.0), xy::<D>(0.0, -1024.0), QueryFilter::new())?.unwrap();
    assert_eq!((hit.body, hit.fraction), (balloon, 0.5));

    let mut loaded = World::<D>::from_bytes(&world.to_bytes())?;
    assert_same_future(&mut world, &mut loaded, 59)?;
    run(&mut unharmed, 60)?;
    assert_eq!(world.body(bystander)?.state_hash(), unharmed.body(bystander)?.state_hash());
    assert!(world.kinetic_energy().is_finite());

    world.restore(&before)?;
    assert_eq!(world.step_n(DT, 60)?.set_aside, [balloon], "it is reported once");
    assert_eq!(world.first_difference(&loaded), None);
    Ok(())
}
