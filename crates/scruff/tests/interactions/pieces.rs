//! A shape of many pieces is one shape.

use crate::support::*;
use scruff::*;

/// Slides a block along `floor`, which is level at y = 0 and has a seam in every metre.
fn sliding_over_seams_is_one_collision<D: Planar>(floor: Shape<D>) -> Outcome {
    let mut world = earth::<D>()?;
    let floor = world.add(Body::fixed().shape(floor.friction(0.0)))?;
    world.add(block(-4.0, 0.5).velocity(D::xy(4.0, 0.0)))?;
    let logs = [Listener::begin(None), Listener::end(None)];
    let logs = logs.map(|listener| record(&mut world, listener.between(Tag::ANY_SHAPE, Tag::ANY_SHAPE)));
    for _ in 0..120 {
        run(&mut world, 1)?;
        assert_eq!(world.body(floor)?.arbiters().len(), 1);
    }
    assert_eq!(logs.map(|log| log.count()), [1, 0]);
    Ok(())
}

/// Sends a small ball through `hollow`, which reaches 2 m from the origin each way.
fn only_the_surface_senses<D: Planar>(hollow: Shape<D>) -> Outcome {
    let mut world = space::<D>()?;
    world.add(Body::fixed().shape(hollow.sensor(true)))?;
    world.add(Body::dynamic().at(D::xy(-3.0, 0.1)).velocity(D::xy(3.0, 0.0)).shape(Shape::ball(0.25)))?;
    let logs = [Listener::begin(None), Listener::end(None)].map(|listener| record(&mut world, listener));
    for _wall in 0..2 {
        run(&mut world, 60)?;
        assert_eq!(logs.each_ref().map(Log::count), [1, 1]);
    }
    Ok(())
}

#[test]
fn a_chain_is_one_shape_that_senses_at_its_surface() -> Outcome {
    sliding_over_seams_is_one_collision(d2::Shape::chain((-6..=6_i8).map(|x| [f32::from(x), 0.0]), false))?;
    only_the_surface_senses(d2::Shape::chain([[-2.0, -2.0], [-2.0, 2.0], [2.0, 2.0], [2.0, -2.0]], true))
}

#[test]
fn a_heightfield_is_one_shape() -> Outcome {
    sliding_over_seams_is_one_collision(d3::Shape::heightfield(&[0.0; 13 * 13], 13, [12.0, 12.0]))
}

#[test]
fn a_mesh_senses_at_its_surface() -> Outcome {
    let corners = (0..8).map(|corner| [1, 2, 4].map(|bit| if corner & bit == 0 { -2.0 } else { 2.0 }));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    only_the_surface_senses(d3::Shape::mesh(corners, faces))
}

#[test]
fn a_concave_fluid_has_one_arbiter_for_its_whole_overlap() -> Outcome {
    let mut world = space::<D2>()?;
    // A U, whose arms are 1 m wide and end at y = 0.
    let outline = [[-2., -3.], [2., -3.], [2., 0.], [1., 0.], [1., -2.], [-1., -2.], [-1., 0.], [-2., 0.]];
    let tube = world.add(Body::fixed().shape(d2::Shape::polygon(outline).fluid(Fluid::WATER)))?;
    world.add(Body::dynamic().at([0.5, 0.0]).shape(Shape::cuboid([2.0, 0.5])))?;
    run(&mut world, 1)?;
    let arbiter = only(world.body(tube)?.arbiters());
    assert_near(arbiter.overlap(), 0.25 + 0.5, 1e-5);
    assert_at(arbiter.centroid(), [(0.25 * -1.25 + 0.5 * 1.5) / 0.75, -0.25], 1e-5);
    Ok(())
}
