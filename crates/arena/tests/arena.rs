//! Keys, free slots and the saved form of an arena.

use scruff_arena::{Arena, Key};

#[test]
fn a_reused_slot_does_not_revive_its_old_key() {
    let mut arena = Arena::default();
    let [a, b, c] = ["a", "b", "c"].map(|value| arena.insert(value));
    assert_eq!((arena.remove(a), arena.remove(c), arena.remove(c)), (Some("a"), Some("c"), None));
    let d = arena.insert("d");
    assert_eq!((d.index, arena.get(a), arena.get(d)), (a.index, None, Some(&"d")));
    assert_eq!(arena.iter().collect::<Vec<_>>(), [(d, &"d"), (b, &"b")]);
    assert_eq!((arena.len(), arena.slots(), Key::from_bits(d.to_bits())), (2, 3, d));
    assert_eq!(arena.get(arena.next_key()), None);

    arena.clear();
    let fresh = [0; 3].map(|_| arena.insert("e").index);
    assert_eq!((fresh, arena.get(b), arena.get(d), arena.len()), ([0, 1, 2], None, None, 3));
}

#[test]
fn trimming_changes_no_key_and_revives_none() {
    let (mut random, mut keys, mut stale) = (fastrand::Rng::with_seed(1), Vec::new(), Vec::new());
    let [mut trimmed, mut whole] = [Arena::default(), Arena::default()];
    for turn in 0..4000 {
        if keys.is_empty() || random.u8(..5) < if turn / 100 % 2 == 0 { 4 } else { 1 } {
            keys.push(trimmed.insert(turn));
            assert_eq!(keys.last(), Some(&whole.insert(turn)));
        } else {
            let key = keys.swap_remove(random.usize(..keys.len()));
            assert_eq!(trimmed.remove(key), whole.remove(key));
            stale.push(key);
        }
        if random.bool() {
            trimmed.trim();
            assert_eq!(trimmed.slots(), keys.iter().map(|key| key.index as usize + 1).max().unwrap_or(0));
        }
        assert!(stale.iter().all(|&key| !trimmed.contains(key)));
        #[cfg(feature = "serde")]
        assert_eq!(serde_json::to_string(&trimmed).unwrap(), serde_json::to_string(&whole).unwrap());
    }
}

#[test]
fn a_mapped_arena_issues_the_same_keys() {
    let mut arena = Arena::default();
    let keys = [1, 2, 3].map(|value| arena.insert(value));
    arena.remove(keys[1]);
    let mut doubled = arena.map(|value| 2 * value);
    assert_eq!((doubled.get(keys[2]), doubled.len()), (Some(&6), 2));
    assert_eq!(doubled.insert(0), arena.insert(0));
    assert_eq!(arena.try_map(|value| if value == 3 { Err("three") } else { Ok(value) }).err(), Some("three"));
}

#[cfg(feature = "serde")]
#[test]
fn reading_keeps_the_keys_to_come_and_refuses_a_damaged_list() {
    let mut arena = Arena::default();
    let keys = [0; 6].map(|value| arena.insert(value));
    for index in [3, 0, 4] {
        arena.remove(keys[index]);
    }
    let mut read: Arena<i32> = serde_json::from_str(&serde_json::to_string(&arena).unwrap()).unwrap();
    assert_eq!([0; 5].map(|value| read.insert(value)), [0; 5].map(|value| arena.insert(value)));
    assert_eq!(read.len(), arena.len());

    for (generations, free) in [("0", "1"), ("0,1", ""), ("0,1", "0"), ("0,1", "1,1"), ("0,1", "1,7")] {
        let text = format!(r#"{{"values":[5,null],"generations":[{generations}],"free":[{free}]}}"#);
        assert!(serde_json::from_str::<Arena<i32>>(&text).is_err(), "{text}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_slot_out_of_generations_is_retired() {
    let text = r#"{"values":[5],"generations":[4294967294],"free":[]}"#;
    let mut arena: Arena<i32> = serde_json::from_str(text).unwrap();
    arena.remove(arena.key_at(0));
    assert_eq!(arena.insert(6).index, 1);
    assert!(serde_json::from_str::<Arena<i32>>(&serde_json::to_string(&arena).unwrap()).is_ok());
}
