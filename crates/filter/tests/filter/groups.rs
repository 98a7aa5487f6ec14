use scruff_filter::{GroupError, GroupId, GroupTree};
use std::collections::BTreeMap;

type Parents = BTreeMap<GroupId, Option<GroupId>>;

fn lineage(parents: &Parents, group: GroupId) -> Vec<GroupId> {
    std::iter::successors(Some(group), |group| parents[group]).collect()
}

#[test]
fn random_edits_keep_the_ancestors_of_a_naive_model() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut tree, mut parents) = (GroupTree::default(), Parents::new());
    let mut last = tree.add(None, false).unwrap();
    parents.insert(last, None);
    for _ in 0..5000 {
        let [a, b] = [0; 2].map(|_| *random.choice(parents.keys()).unwrap());
        match random.u32(..10) {
            0..4 if parents.len() < 80 => {
                let parent = Some(if tree.contains(last) { last } else { a }).filter(|_| random.u32(..20) > 0);
                last = tree.add(parent, false).unwrap();
                parents.insert(last, parent);
            }
            4..6 if parents.len() > 1 => {
                tree.remove(a).unwrap();
                let heir = parents.remove(&a).unwrap();
                parents.values_mut().filter(|parent| **parent == Some(a)).for_each(|parent| *parent = heir);
                assert_eq!(tree.parent(a), Err(GroupError::Unknown(a)));
            }
            6 if lineage(&parents, b).contains(&a) => {
                let refusal = tree.set_parent(a, Some(b));
                assert!(matches!(refusal, Err(GroupError::Cycle { group, parent, .. }) if (group, parent) == (a, b)));
            }
            6 => {
                tree.set_parent(a, Some(b)).unwrap();
                parents.insert(a, Some(b));
            }
            _ => {
                let others = lineage(&parents, b);
                let expected = lineage(&parents, a).into_iter().find(|group| others.contains(group));
                assert_eq!((tree.common_ancestor(a, b), tree.parent(a)), (expected, Ok(parents[&a])));
            }
        }
        assert!(tree.iter().eq(parents.keys().copied()));
    }
}

#[test]
fn a_tree_a_hundred_thousand_deep_needs_no_stack() {
    let mut tree = GroupTree::default();
    let mut spine = vec![tree.add(None, false).unwrap()];
    for depth in 0..100_000 {
        spine.push(tree.add(Some(spine[depth]), false).unwrap());
    }
    let twig = tree.add(Some(spine[777]), false).unwrap();
    assert!(spine[777..].iter().all(|&group| tree.common_ancestor(group, twig) == Some(spine[777])));
    tree.set_parent(spine[900], None).unwrap();
    assert_eq!(tree.common_ancestor(spine[100_000], twig), None);
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_tree_keeps_its_shape_and_damage_is_refused() {
    let mut tree = GroupTree::default();
    let [a, b, c, d] = [false, true, false, false].map(|ignore| tree.add(None, ignore).unwrap());
    tree.set_parent(a, Some(b)).unwrap();
    tree.set_parent(d, Some(b)).unwrap();
    tree.remove(c).unwrap();
    let mut read: GroupTree = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
    assert_eq!((read.common_ancestor(a, d), read.ignores(b)), (Some(b), Ok(true)));
    assert_eq!(read.add(None, false), tree.add(None, false));

    for (parent, cause) in [(0, "cycle"), (9, "does not exist")] {
        let text = format!(r#"{{"values":[{{"parent":{parent},"ignore":true}}],"generations":[0],"free":[]}}"#);
        assert!(serde_json::from_str::<GroupTree>(&text).unwrap_err().to_string().contains(cause));
    }
}
