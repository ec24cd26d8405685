//! The weights that training starts from: random, pretrained, or those of an earlier model.

use fastrand::Rng;

use super::corpus::Embeddings;
use crate::error::Result;
use crate::lattice::TagSet;
use crate::model::Network;
use crate::model::network::NetworkShape;
use crate::text::Vocabulary;

pub fn random(shape: NetworkShape, seed: u64) -> Result<Network> {
    let mut rng = Rng::with_seed(seed);
    let mut network = Network::zeros(shape)?;
    let mut fill =
        |block: &mut [f32], bound: f32| block.fill_with(|| (2.0 * rng.f32() - 1.0) * bound);
    for (table, shape) in network.embeddings.iter_mut().zip(&network.shape.tables) {
        // Row 0 is the unknown symbol's. Without dropout it is never trained, and should be mute.
        fill(&mut table[shape.dimension..], 0.3);
    }
    fill(&mut network.hidden, 0.15);
    fill(&mut network.output, 0.1);
    Ok(network)
}

/// Copy an earlier network into one that has the same layers with more rows or tags.
pub fn inherit(network: &mut Network, earlier: &Network) {
    // A new row starts as the unknown symbol, so the network first acts as the earlier one did.
    for (table, (earlier, shape)) in
        network.embeddings.iter_mut().zip(earlier.embeddings.iter().zip(&earlier.shape.tables))
    {
        let fresh = table[earlier.len()..].chunks_exact_mut(shape.dimension);
        fresh.for_each(|row| row.copy_from_slice(&earlier[..shape.dimension]));
    }
    for (block, earlier) in network.blocks_mut().zip(earlier.blocks()) {
        block[..earlier.len()].copy_from_slice(earlier);
    }
    if network.transitions.len() > earlier.transitions.len() {
        let [set, old] = [&*network, earlier].map(|n| TagSet { labels: n.shape.outputs / 4 });
        network.transitions.fill(0.0);
        for from in (0..old.tags()).map(Some).chain([None]) {
            for to in 0..old.tags() {
                if let (Some(at), Some(was)) = (set.transition(from, to), old.transition(from, to))
                {
                    network.transitions[at] = earlier.transitions[was];
                }
            }
        }
    }
}

/// Put pretrained vectors into the character table. Returns which rows got one.
pub fn install(
    network: &mut Network,
    vocabulary: &Vocabulary,
    embeddings: &Embeddings,
) -> Vec<bool> {
    let table = network.shape.tables[0];
    let mut installed = vec![false; table.rows];
    for (&code, vector) in
        embeddings.characters.iter().zip(embeddings.vectors.chunks_exact(table.dimension))
    {
        // Of several characters that fold together, the first wins; files list commoner ones first.
        let row = usize::from(vocabulary.id(code));
        if !std::mem::replace(&mut installed[row], true) {
            network.embeddings[0][row * table.dimension..][..table.dimension]
                .copy_from_slice(vector);
        }
    }
    installed
}
