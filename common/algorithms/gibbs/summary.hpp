// What `run` tells of chains: the summary, the warnings and the picture.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/picture.hpp>

namespace gpuduel {

std::string summarise_chains(const Gibbs::Input& input, const Gibbs::Output& output);
std::vector<std::string> warn_about_chains(const Gibbs::Input& input, const Gibbs::Output& output);
Picture draw_chains(const Gibbs::Input& input, const Gibbs::Output& output);

}  // namespace gpuduel
