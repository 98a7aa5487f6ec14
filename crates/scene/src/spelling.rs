//! Words for messages: the nearest valid spelling, quotations and lists.

/// Longer text is cut short in messages, and is not compared with anything.
const LONGEST_WORD: usize = 80;
/// More choices than this are not listed.
const MOST_LISTED: usize = 40;

/// The candidate that `word` is likeliest to be a slip for, if any is near.
pub(crate) fn nearest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let word = plain(word);
    let allowed = (word.chars().count() + 1) / 3;
    let distance = |candidate: &T| {
        let candidate = plain(candidate.as_ref());
        let (shorter, longer) = if word.len() < candidate.len() { (&word, &candidate) } else { (&candidate, &word) };
        if shorter.is_empty() || longer.len() > LONGEST_WORD {
            return None;
        }
        let edits = strsim::osa_distance(&word, &candidate);
        (edits <= allowed.max(1) || (shorter.len() >= 3 && longer.contains(shorter.as_str()))).then_some(edits)
    };
    let near = candidates.into_iter().filter_map(|candidate| Some((distance(&candidate)?, candidate)));
    near.min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate)
}

/// Advice for someone who wrote `word`: the nearest candidate, or else all of them if they are few.
pub(crate) fn advice<T: AsRef<str>>(word: &str, candidates: impl Iterator<Item = T> + Clone) -> Option<String> {
    if let Some(nearest) = nearest(word, candidates.clone()) {
        return Some(format!("did you mean {}?", quoted(nearest.as_ref())));
    }
    let count = candidates.clone().take(MOST_LISTED + 1).count();
    (1..=MOST_LISTED).contains(&count).then(|| format!("expected {}", one_of(candidates)))
}

/// "`a`, `b` or `c`".
pub(crate) fn one_of<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| quoted(word.as_ref())).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// `text` in backticks, cut short if it is long, and with control characters spelt out.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::from("`");
    for character in text.chars().take(LONGEST_WORD) {
        if character.is_control() { shown.extend(character.escape_debug()) } else { shown.push(character) }
    }
    shown + if text.chars().nth(LONGEST_WORD).is_some() { "...`" } else { "`" }
}
