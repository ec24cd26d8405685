//! TextRank (Mihalcea and Tarau, 2004): a word ranks high if words that rank high occur near it.

use crate::error::Result;

/// Two words are linked if they are in a window of so many tokens.
const WINDOW: usize = 5;
const DAMPING: f64 = 0.85;
const ROUNDS: usize = 20;

#[derive(Clone, Copy)]
pub struct Mention {
    /// Among the tokens.
    pub position: u32,
    pub word: u32,
}

/// The rank of each of `count` different words, whose occurrences are in order.
pub fn ranks(occurrences: &[Mention], count: usize) -> Result<Vec<f64>> {
    let mut links = Vec::new();
    links.try_reserve(occurrences.len() * (WINDOW - 1))?;
    for (index, &Mention { position, word }) in occurrences.iter().enumerate() {
        let near = occurrences[index + 1..]
            .iter()
            .take_while(|other| other.position < position + WINDOW as u32);
        links.extend(near.filter(|other| other.word != word).map(|other| [word, other.word]));
    }
    let mut degrees = vec![0.0; count];
    links.as_flattened().iter().for_each(|&word| degrees[word as usize] += 1.0);
    let mut ranks = vec![1.0; count];
    for _ in 0..ROUNDS {
        let shares: Vec<f64> =
            ranks.iter().zip(&degrees).map(|(rank, degree)| DAMPING * rank / degree).collect();
        ranks.fill(1.0 - DAMPING);
        for [a, b] in links.iter().map(|link| link.map(|word| word as usize)) {
            ranks[a] += shares[b];
            ranks[b] += shares[a];
        }
    }
    Ok(ranks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_has_the_ranks_that_solve_its_equations() {
        let each = [(0, 0), (1, 1), (10, 0), (14, 2), (19, 3)];
        let ranks = ranks(&each.map(|(position, word)| Mention { position, word }), 4).unwrap();
        // The centre is 0.15 + 2 · 0.85 · leaf, and a leaf is 0.15 + 0.85 · centre / 2.
        for (rank, solved) in ranks.iter().zip([1.459, 0.770, 0.770, 0.15]) {
            assert!((rank - solved).abs() < 0.02, "{ranks:?}");
        }
    }
}
