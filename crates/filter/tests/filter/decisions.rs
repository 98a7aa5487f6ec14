use scruff_filter::Interaction::{Collision, Fluid, Sensor};
use scruff_filter::{GroupTree, Interaction, InteractionFilter, Layers, Party, Reason, decide};

fn reason(a: Party, b: Party, groups: &GroupTree) -> Reason {
    let reason = decide(a, b, groups, || false).reason();
    assert_eq!(reason, decide(b, a, groups, || false).reason());
    reason
}

#[test]
fn integers_and_flags_go_straight_into_a_filter() {
    bitflags::bitflags! {
        struct Kinds: u16 {
            const BALL = 1;
            const DONUT = 1 << 15;
        }
    }
    let filter = InteractionFilter::default()
        .collision(Kinds::DONUT, Kinds::BALL | Kinds::DONUT)
        .sensor(4, !2)
        .fluid(Layers::layer(63), 1u32 << 31);
    assert_eq!([Sensor, Fluid, Collision].map(|kind| filter.group(kind)), [4, 1 << 63, 1 << 15]);
    assert_eq!([Sensor, Fluid, Collision].map(|kind| filter.mask(kind)), [!2, 1 << 31, 0x8001]);
}

#[test]
fn a_refusal_falls_through_from_sensor_to_fluid_to_solid() {
    let (plain, groups) = (InteractionFilter::default(), GroupTree::default());
    let mut filter = plain;
    for (tried, kind) in Interaction::ALL.iter().copied().enumerate() {
        let both = Party::new(0, &filter).sensor(true).fluid(true);
        let decision = decide(both, Party::new(1, &plain), &groups, || false);
        assert_eq!(decision.interaction(), Some(kind));
        assert!(decision.refusals().map(|refusal| refusal.kind).eq(Interaction::ALL.iter().copied().take(tried)));
        filter = filter.with(kind, 1, 2);
    }
    assert_eq!(reason(Party::new(0, &filter), Party::new(1, &plain), &groups), Reason::CollisionFiltersRefuse);
}

#[test]
fn only_sensors_work_without_a_dynamic_body_and_nothing_within_one_body() {
    let (plain, groups) = (InteractionFilter::default(), GroupTree::default());
    let fixed = |body| Party::new(body, &plain).dynamic(false);
    assert_eq!(reason(fixed(0).sensor(true), fixed(1), &groups), Reason::FiltersAgree(Sensor));
    assert_eq!(reason(fixed(0).fluid(true), fixed(1), &groups), Reason::NeitherDynamic);
    assert_eq!(reason(fixed(0).sensor(true), fixed(0), &groups), Reason::SameBody);
    assert_eq!(reason(Party::new(0, &plain), fixed(1), &groups), Reason::FiltersAgree(Collision));
}

#[test]
fn a_joint_stops_only_collisions() {
    let (plain, groups) = (InteractionFilter::default(), GroupTree::default());
    let pool = Party::new(0, &plain).fluid(true);
    assert_eq!(decide(pool, Party::new(1, &plain), &groups, || true).interaction(), Some(Fluid));
    assert_eq!(decide(Party::new(0, &plain), Party::new(1, &plain), &groups, || true).reason(), Reason::JointForbids);
}

#[test]
fn only_the_nearest_common_group_counts() {
    let (plain, mut groups) = (InteractionFilter::default(), GroupTree::default());
    let outer = groups.add(None, true).unwrap();
    let inner = groups.add(Some(outer), false).unwrap();
    let [left, right] = [0; 2].map(|_| groups.add(Some(inner), true).unwrap());
    let apart = groups.add(None, true).unwrap();
    let between =
        |a, b| reason(Party::new(0, &plain).group(Some(a)).sensor(true), Party::new(1, &plain).group(b), &groups);
    assert_eq!(between(left, Some(left)), Reason::IgnoredByGroup(left));
    assert_eq!(between(left, Some(outer)), Reason::IgnoredByGroup(outer));
    for other in [Some(right), Some(inner), Some(apart), None] {
        assert_eq!(between(left, other), Reason::FiltersAgree(Sensor));
    }
}

#[test]
fn a_description_names_the_rule_and_each_refusal_on_the_way() {
    let (plain, mut groups) = (InteractionFilter::default(), GroupTree::default());
    let group = groups.add(None, true).ok();
    let words = |a, b| decide(a, b, &groups, || false).describe(["gate", "ball"], &|_| "G1".to_owned());
    assert_eq!(
        words(Party::new(0, &plain).group(group), Party::new(1, &plain).group(group)),
        "no interaction: `gate` and `ball` are ignored by their common group G1"
    );
    let picky = plain.sensor(1, !1);
    assert_eq!(
        words(Party::new(0, &picky).sensor(true), Party::new(1, &plain)),
        "collision: the collision filters of `gate` and `ball` agree; \
         no sensor: the group of `ball` (0b1) is not in the mask of `gate` (!0b1)"
    );
}
