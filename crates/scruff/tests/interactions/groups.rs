//! Changes to the group trees, and `explain`.

use crate::support::*;
use scruff::*;

in_both_dimensions!(
    a_cycle_of_groups_is_refused,
    a_removed_group_leaves_its_members_and_children_to_its_parent,
    a_removed_root_uncovers_the_next_group_out,
    moving_a_group_decides_sleeping_pairs_again,
    explain_names_each_rule,
    explain_gives_the_bits_that_refuse,
);

fn a_cycle_of_groups_is_refused<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let root = world.add(Group::new())?;
    let leaf = (0..1000).try_fold(root, |parent, _| world.add(Group::new().parent(parent)))?;
    for parent in [root, leaf] {
        let error = world.group_mut(root)?.set_parent(Some(parent)).unwrap_err();
        assert!(error.to_string().contains("cycle"), "{error}");
    }
    assert_eq!(world.group(root)?.parent(), None);
    Ok(())
}

fn a_removed_group_leaves_its_members_and_children_to_its_parent<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let root = world.add(Group::new().ignore(true))?;
    let middle = world.add(Group::new().parent(root))?;
    let leaf = world.add(Group::new().parent(middle))?;
    let ground = world.add(ground().group(middle))?;
    let block = world.add(block(0.0, 0.5).group(leaf))?;
    run(&mut world, SETTLE)?;
    assert!(world.body(block)?.is_asleep());

    assert!(world.remove(middle) && !world.remove(middle));
    assert_eq!((world.group(leaf)?.parent(), world.body(ground)?.group()), (Some(root), Some(root)));
    assert!(matches!(world.body_mut(block)?.set_group(Some(middle)), Err(Error::StaleGroup(_))));
    run(&mut world, 1)?;
    assert_eq!(only(world.events()).phase(), Phase::End);
    assert_near(velocity(&world, block)?.y, -GRAVITY * DT, 1e-4);
    Ok(())
}

fn a_removed_root_uncovers_the_next_group_out<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let (ghosts, exempt) = (world.add(Group::new().ignore(true))?, world.add(Group::new())?);
    world.add(zone().group(ghosts))?;
    world.add(Body::fixed().group(ghosts).shape(cube().group(exempt)))?;
    run(&mut world, 1)?;
    assert_eq!(only(world.events()).phase(), Phase::Begin);
    for (group, phase) in [(exempt, Phase::End), (ghosts, Phase::Begin)] {
        world.remove(group);
        run(&mut world, 1)?;
        assert_eq!(only(world.events()).phase(), phase);
    }
    Ok(())
}

fn moving_a_group_decides_sleeping_pairs_again<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let (ghosts, visitors) = (world.add(Group::new().ignore(true))?, world.add(Group::new())?);
    world.add(zone().group(ghosts))?;
    let block = world.add(block(0.0, 0.0).group(visitors))?;
    run(&mut world, SETTLE)?;
    for (parent, phase) in [(Some(ghosts), Phase::End), (None, Phase::Begin)] {
        world.group_mut(visitors)?.set_parent(parent)?;
        run(&mut world, 1)?;
        assert_eq!(only(world.events()).phase(), phase);
        assert!(world.body(block)?.is_asleep());
    }
    Ok(())
}

fn explain_names_each_rule<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let ghosts = world.add(Group::new().ignore(true))?;
    let aloof = cube().filter(InteractionFilter::default().collision(1, 0));
    let own = world.add(Body::fixed().shapes([cube().group(ghosts), cube()]))?;
    let [shape, sibling] = shapes_of(&world, own)?[..] else { panic!("two shapes") };
    assert_eq!(world.explain(shape, sibling)?.reason(), Reason::SameBody);

    let agree = |kind| (Reason::FiltersAgree(kind), Some(kind));
    let cases = [
        (block(9.0, 0.0).group(ghosts), (Reason::IgnoredByGroup(ghosts), None), format!("common group {ghosts}")),
        (zone(), agree(Interaction::Sensor), "is a sensor".into()),
        (ground(), (Reason::NeitherDynamic, None), "dynamic body".into()),
        (Body::dynamic().shape(cube().fluid(Fluid::WATER)), agree(Interaction::Fluid), "is a fluid".into()),
        (Body::dynamic().shape(aloof), (Reason::CollisionFiltersRefuse, None), "not in the mask".into()),
        (block(9.0, 0.0), agree(Interaction::Collision), "filters".into()),
    ];
    for (body, expected, words) in cases {
        let body = world.add(body)?;
        let explanation = world.explain(shape, shape_of(&world, body)?)?;
        assert_eq!((explanation.reason(), explanation.interaction()), expected);
        assert!(explanation.to_string().contains(&words), "{explanation}");
    }

    let hinged = world.add(block(1.0, 0.0))?;
    let other = shape_of(&world, hinged)?;
    world.add(Joint::weld(own, hinged, D::xy(0.5, 0.0)))?;
    assert_eq!(world.explain(shape, other)?.reason(), Reason::JointForbids);
    world.remove(hinged);
    assert_eq!(world.explain(shape, other).err(), Some(Error::StaleShape(other)));
    Ok(())
}

fn explain_gives_the_bits_that_refuse<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let [ball, donut] = [(0b001, 0b011), (0b100, 0b011)].map(|(group, mask)| {
        let body =
            world.add(Body::dynamic().shape(cube().filter(InteractionFilter::default().collision(group, mask))))?;
        shape_of(&world, body)
    });
    let words = world.explain(ball?, donut?)?.with_names(["ball", "donut"], |group| group.to_string());
    assert_eq!(words, "no collision: the group of `donut` (0b100) is not in the mask of `ball` (0b11)");
    Ok(())
}
