// Checks of single sweeps, which need no mixing: is a sample what a sweep makes of the sample before it?
// Both take an output whose samples have the right shape and lie inside the priors.
#pragma once

#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/verdict.hpp>

namespace gpuduel {

/// Holds each new beta to its conditional distribution, so it suits any random numbers. It can show that an
/// output is wrong, but not that it is right.
Verdict check_beta_draws(const Gibbs::Input& input, const Gibbs::Output& output);

/// Runs sweeps again from the output's own samples, with the contract's random numbers and acceptance rule.
/// Of `reference`, only the first samples and the step sizes are used.
Verdict replay_sweeps(const Gibbs::Input& input, const Gibbs::Output& reference, const Gibbs::Output& output);

}  // namespace gpuduel
