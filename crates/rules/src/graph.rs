//! Shortest ways through a graph.

use std::collections::VecDeque;

/// For each of `count` nodes, the fewest steps from one of `starts`, if any way leads there.
pub fn steps_from<Next: IntoIterator<Item = usize>>(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    mut next: impl FnMut(usize) -> Next,
) -> Vec<Option<u16>> {
    let mut steps = vec![None; count];
    let mut queue: VecDeque<(usize, u16)> = starts.into_iter().map(|start| (start, 0)).collect();
    while let Some((node, taken)) = queue.pop_front() {
        if steps[node].is_none() {
            steps[node] = Some(taken);
            let new = next(node).into_iter().filter(|&next| steps[next].is_none());
            queue.extend(new.map(|next| (next, taken.saturating_add(1))));
        }
    }
    steps
}
