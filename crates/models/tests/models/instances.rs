//! A model in a world.

use crate::urdf::{WORLD, hung, link};
use crate::*;
use nalgebra::{UnitQuaternion, Vector3};

fn arm(root: &str, base: &str) -> Lab {
    let joints = [
        hung("a", "continuous", base, "<axis xyz='0 0 1'/>"),
        hung("b", "prismatic", "a", "<origin xyz='1 0 0'/>"),
        hung("c", "fixed", "b", "<origin xyz='1 0 0'/>"),
    ];
    Lab::urdf(&(root.to_owned() + &joints.concat()), &Options::new())
}

#[test]
fn a_state_is_read_back_and_puts_the_links_where_it_says() {
    let mut lab = arm(WORLD, "world");
    let angle = 4.5 * std::f32::consts::PI;
    lab.it.set_velocities(&mut lab.world, &[2.0, 3.0]).unwrap();
    lab.it.set_positions(&mut lab.world, &[angle, 0.5]).unwrap();
    near(&lab.positions(), &[angle, 0.5], 1e-5);
    near(&lab.velocities(), &[2.0, 3.0], 1e-5);
    near(lab.body("c").position().as_slice(), &[0.0, 2.5, 0.0], 1e-5);
    near(lab.body("c").velocity().as_slice(), &[-5.0, 3.0, 0.0], 1e-5);
}

#[test]
fn copies_stand_at_their_poses_move_alike_and_leave_nothing_behind() {
    let mut lab = arm(&link("base"), "base");
    let pose =
        Pose::new([50.0, 0.0, 0.0], UnitQuaternion::new_normalize(nalgebra::Quaternion::new(1.0, 0.0, 0.0, 1.0)));
    let copy = lab.it.model().add_to(&mut lab.world, pose).unwrap();
    assert!((lab.world.body(copy.body("c").unwrap()).unwrap().position() - Vector3::new(50.0, 2.0, 0.0)).norm() < 1e-5);
    copy.set_control(&mut lab.world, copy.actuator("a").unwrap(), 3.0).unwrap();
    lab.control(&[3.0, 0.0], 60);
    near(&copy.positions(&lab.world).unwrap(), &lab.positions(), 1e-3);
    assert!(lab.positions()[0] > 1.0);
    [copy, lab.it].into_iter().for_each(|instance| instance.remove(&mut lab.world));
    assert_eq!([lab.world.bodies().count(), lab.world.joints().count(), lab.world.groups().count()], [0; 3]);
}

#[test]
fn a_faulty_call_changes_nothing() {
    let Lab { mut world, it } = arm(WORLD, "world");
    let hash = world.state_hash();
    for numbers in [&[1.0][..], &[1.0, f32::NAN], &[1.0, 2e9]] {
        assert!(matches!(it.set_positions(&mut world, numbers), Err(ModelError::BadArray { .. })));
        assert!(matches!(it.set_controls(&mut world, numbers), Err(ModelError::BadArray { .. })));
    }
    assert!(it.set_state(&mut world, &[1.0, 1e9], &[1e9, 0.0]).is_err());
    assert!(it.model().add_to(&mut world, Pose::at([f32::NAN; 3])).is_err());
    assert!(it.set_control(&mut world, 2, 0.0).is_err());
    assert_eq!(it.joint("z").unwrap_err().to_string(), "the model has no joint called `z`");
    assert_eq!((world.state_hash(), world.bodies().count()), (hash, 4));

    world.remove(it.body("b").unwrap());
    let hash = world.state_hash();
    assert!(matches!(it.set_state(&mut world, &[1.0; 2], &[1.0; 2]), Err(ModelError::World(_))));
    assert!(matches!(it.set_controls(&mut world, &[1.0; 2]), Err(ModelError::World(_))));
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn an_instance_is_found_again_by_its_bits() {
    let mut lab = arm(WORLD, "world");
    lab.it.set_positions(&mut lab.world, &[1.0, 0.5]).unwrap();
    let (model, bits) = (lab.it.model(), lab.it.to_bits());
    assert!(Instance::from_bits(model, &bits[..3]).is_none());
    let found = Instance::from_bits(model, &bits).unwrap();
    near(&found.positions(&lab.world).unwrap(), &[1.0, 0.5], 1e-5);
    found.remove(&mut lab.world);
    assert_eq!((lab.world.bodies().count(), lab.world.groups().count()), (0, 0));
}
