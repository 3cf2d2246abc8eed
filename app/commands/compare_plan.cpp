#include "commands/compare_plan.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "commands/input_lists.hpp"

namespace gpuduel::app {
namespace {

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

class Planner {
 public:
  Planner(const Registry& registry, const CompareRequest& request, OpenedBackends& backends)
      : registry_(registry), request_(request), backends_(backends) {}

  std::vector<Match> plan() {
    std::vector<Match> matches;
    for (const auto& algorithm : registry_.algorithms()) {
      const bool is_named = algorithm->name == request_.input.algorithm;
      if (!is_named && !request_.input.algorithm.empty()) continue;
      const Presets& presets = algorithm->presets;
      if (request_.preset == Preset::headline && !presets.headline) {
        if (is_named) throw InputError(algorithm->name + " is not in the headline preset; try --preset full");
        continue;
      }
      Match match{algorithm.get(), request_.preset == Preset::quick ? presets.quick : presets.full,
                  request_.on.empty() ? usual_variants(*algorithm) : named_variants(*algorithm),
                  unroll(*algorithm, request_.input, request_.sizes)};
      if (request_.preset == Preset::headline) match.preset = *presets.headline;
      if (!match.variants.empty()) matches.push_back(std::move(match));
    }
    for (const std::string& id : request_.on) {
      if (!known_.contains(id))
        throw InputError(fmt::format("--on: no algorithm here has a variant '{}'", id));
    }
    return matches;
  }

 private:
  /// With no algorithm named, one that lacks a variant just goes without it.
  std::vector<Variant> named_variants(const Algorithm& algorithm) {
    std::vector<Variant> chosen;
    for (const std::string& id : request_.on) {
      try {
        Variant variant = registry_.variant(algorithm.name, id);
        known_.insert(id);
        if (std::ranges::find(chosen, variant.id(), &Variant::id) == chosen.end())
          chosen.push_back(std::move(variant));
      } catch (const InputError&) {
        if (!request_.input.algorithm.empty()) throw;
      }
    }
    return chosen;
  }

  std::vector<Variant> usual_variants(const Algorithm& algorithm) {
    std::vector<Variant> chosen = registry_.variants(algorithm.name);
    std::erase_if(chosen, [&](const Variant& variant) { return !takes_part(algorithm, variant); });
    return chosen;
  }

  bool takes_part(const Algorithm& algorithm, const Variant& variant) {
    if (request_.preset == Preset::headline)
      return is_listed(algorithm.presets.headline_variants, variant.id());
    const std::string& replaced = registry_.backend(variant.backend).stands_in_for;
    if (replaced.empty() || is_listed(request_.required, variant.backend)) return true;
    // A simulator would need hours for the sizes that fill a GPU.
    return request_.preset == Preset::quick && !backends_.open(replaced).backend;
  }

  const Registry& registry_;
  const CompareRequest& request_;
  OpenedBackends& backends_;
  std::set<std::string> known_;
};

}  // namespace

std::vector<Match> plan_matches(const Registry& registry, const CompareRequest& request,
                                OpenedBackends& backends) {
  return Planner(registry, request, backends).plan();
}

}  // namespace gpuduel::app
