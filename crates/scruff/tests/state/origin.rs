use crate::showcase::{SLEEPER, find, showcase};
use crate::support::*;
use scruff::*;

in_both_dimensions!(a_shifted_world_goes_on_as_before, a_shift_out_of_range_changes_nothing);

fn a_shifted_world_goes_on_as_before<D: Space>() -> Result<(), Error> {
    let origin = D::coordinates(D::point([1000.3, -20.7, 55.1]));
    let mut world = showcase::<D>()?;
    let mut shifted = world.fork();
    shifted.shift_origin(D::point(origin))?;
    assert_eq!(shifted.validate(), Ok(()));
    let sleeper = find(&shifted, SLEEPER);
    let found = shifted.shapes_at_point(sleeper.position(), QueryFilter::new())?;
    assert!(found.contains(&sleeper.shapes().next().unwrap()));

    for _ in 0..10 {
        world.step(DT)?;
        shifted.step(DT)?;
        assert_eq!(shifted.status_events(), world.status_events());
    }
    for (original, moved) in world.bodies().zip(shifted.bodies()) {
        let [before, after] = [original, moved].map(|body| D::coordinates(body.position()));
        assert!((0..3).all(|i| (before[i] - origin[i] - after[i]).abs() < 2e-3), "{original:?} is at {after:?}");
    }
    Ok(())
}

fn a_shift_out_of_range_changes_nothing<D: Space>() -> Result<(), Error> {
    let mut world = showcase::<D>()?;
    world.add(Body::fixed().at(xy::<D>(9e8, 0.0)))?;
    let before = world.to_bytes();
    for x in [f32::NAN, f32::INFINITY, -9e8] {
        assert!(matches!(world.shift_origin(xy::<D>(x, 0.0)), Err(Error::OutOfRange { .. })));
    }
    assert_eq!(world.to_bytes(), before);
    Ok(())
}
