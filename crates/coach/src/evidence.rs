//! The three stages of analysis, as a function of the searches made so far.

use tabiya_analysis::{Comparison, Confidence};

use crate::{Policy, policy::Standard};

/// The comparisons made for one move, by node budget.
#[derive(Clone, Default)]
pub(crate) struct Searches {
    /// Smallest budget first.
    searches: Vec<(u64, Comparison)>,
    pub(crate) cloud: Option<Comparison>,
}

pub(crate) enum Stage {
    Final(Comparison),
    /// A comparison at this many nodes is called for.
    Needs(u64),
}

impl Searches {
    pub(crate) fn add(&mut self, nodes: u64, comparison: Comparison) {
        if let Err(at) = self.searches.binary_search_by_key(&nodes, |&(nodes, _)| nodes) {
            self.searches.reserve_exact(1);
            self.searches.insert(at, (nodes, comparison));
        }
    }

    /// Largest budget first.
    pub(crate) fn deepest(&self) -> impl Iterator<Item = &(u64, Comparison)> {
        self.searches.iter().rev()
    }

    pub(crate) fn stage(&self, policy: &Policy, standard: Standard) -> Stage {
        self.conclude(policy, standard).map_or_else(Stage::Needs, Stage::Final)
    }

    fn conclude(
        &self,
        policy: &Policy,
        Standard { cutoff, .. }: Standard,
    ) -> Result<Comparison, u64> {
        let at = |wanted| {
            self.searches
                .iter()
                .find(|&&(nodes, _)| nodes == wanted)
                .map(|(_, found)| found)
                .ok_or(wanted)
        };
        let confirmed = match &self.cloud {
            Some(cloud) if cloud.is_clear(cutoff) => return Ok(cloud.clone()),
            Some(_) => at(policy.confirmation_nodes)?.clone(),
            None => {
                let initial = at(policy.initial_nodes)?;
                if policy.confirmation_nodes == policy.initial_nodes {
                    initial.clone()
                } else if initial.loss().get() >= cutoff.get() / 2.0 || initial.is_surprising() {
                    checked(policy, at(policy.confirmation_nodes)?, initial)
                } else {
                    return Ok(initial.clone());
                }
            }
        };
        match policy.verification_nodes {
            Some(nodes) if !confirmed.is_clear(cutoff) => {
                Ok(checked(policy, at(nodes)?, &confirmed))
            }
            _ => Ok(confirmed),
        }
    }
}

fn checked(policy: &Policy, larger: &Comparison, smaller: &Comparison) -> Comparison {
    let mut checked = larger.clone().checked_against(smaller);
    if policy
        .certain_loss
        .is_some_and(|certain| larger.loss() >= certain && smaller.loss() >= certain)
    {
        checked.confidence = Confidence::Confirmed;
    }
    checked
}
