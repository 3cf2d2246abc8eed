#include "compare/plan.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "compare/input_lists.hpp"
#include "core/input_loading.hpp"
#include "core/shard.hpp"

namespace gpuduel {
namespace {

using Preset = CompareOptions::Preset;

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

void require_consistent(const Registry& registry, const InputRequest& inputs, const CompareOptions& options) {
  if (!(options.budget_ms.value_or(0) >= 0)) throw InputError("--budget: it must be 0 or more");
  if (options.min_samples.value_or(1) < 1) throw InputError("--min-samples: it must be 1 or more");
  if (options.shard) std::ignore = parse_shard(to_text(*options.shard));
  if (!inputs.algorithm.empty()) {
    std::ignore = registry.algorithm(inputs.algorithm);
  } else if (inputs.size || inputs.pattern || inputs.type) {
    throw InputError("--size, --pattern and --type need an algorithm, as in: compare reduce --size 2^20");
  } else if (!inputs.files.empty() || !inputs.named_files.empty() || !inputs.options.empty()) {
    throw InputError("files and an algorithm's options need that algorithm's name");
  }
  if (!options.sizes) return;
  if (inputs.algorithm.empty() && *options.sizes != "auto")
    throw InputError("a size means another thing to each algorithm: name one, or use --sizes auto");
  if (inputs.size) throw InputError("give --size or --sizes, not both");
  if (!inputs.files.empty()) throw InputError("--sizes makes inputs, so it does not go with a file");
}

class Planner {
 public:
  Planner(const Registry& registry, const InputRequest& inputs, const CompareOptions& options,
          OpenedBackends& backends)
      : registry_(registry), inputs_(inputs), options_(options), backends_(backends) {}

  std::vector<AlgorithmPlan> plan_all() {
    std::vector<AlgorithmPlan> plans;
    for (const auto& algorithm : registry_.algorithms()) {
      const bool is_named = !inputs_.algorithm.empty() && algorithm == registry_.algorithm(inputs_.algorithm);
      if (!is_named && !inputs_.algorithm.empty()) continue;
      const Presets& presets = algorithm->presets;
      if (options_.preset == Preset::headline && !presets.headline) {
        if (is_named) throw InputError(algorithm->name + " is not in the headline preset; try --preset full");
        continue;
      }
      AlgorithmPlan plan{algorithm.get(), options_.preset == Preset::quick ? presets.quick : presets.full,
                         options_.on.empty() ? usual_variants(*algorithm) : named_variants(*algorithm),
                         unroll(*algorithm, inputs_, options_.sizes)};
      if (options_.preset == Preset::headline) plan.preset = *presets.headline;
      if (plan.variants.empty()) continue;
      for (const InputRequest& input : plan.inputs) require_valid_request(*algorithm, input, plan.preset);
      plans.push_back(plan);
      if (options_.preset == Preset::headline) add_further_headlines(std::move(plan), plans);
    }
    for (const std::string& id : options_.on) {
      if (!known_.contains(id))
        throw InputError(fmt::format("--on: no algorithm here has a variant '{}'", id));
    }
    return plans;
  }

 private:
  /// Only where the user has left the input to the preset.
  void add_further_headlines(AlgorithmPlan plan, std::vector<AlgorithmPlan>& plans) const {
    if (inputs_.size || inputs_.pattern || options_.sizes || !inputs_.files.empty()) return;
    for (const Case& further : plan.algorithm->presets.further_headlines) {
      plan.preset = further;
      plans.push_back(plan);
    }
  }

  /// With no algorithm named, one that lacks a variant just goes without it.
  std::vector<Variant> named_variants(const Algorithm& algorithm) {
    std::vector<Variant> chosen;
    for (const std::string& id : options_.on) {
      try {
        Variant variant = registry_.variant(algorithm.name, id);
        known_.insert(id);
        if (std::ranges::find(chosen, variant.id(), &Variant::id) == chosen.end())
          chosen.push_back(std::move(variant));
      } catch (const InputError&) {
        if (!inputs_.algorithm.empty()) throw;
      }
    }
    return chosen;
  }

  std::vector<Variant> usual_variants(const Algorithm& algorithm) {
    std::vector<Variant> chosen = registry_.variants(algorithm.name);
    std::erase_if(chosen, [&](const Variant& variant) { return !takes_part(algorithm, variant); });
    // A mode takes part only where it is required, or as a control.
    for (const BackendInfo& mode : registry_.backends()) {
      if (mode.mode_of.empty() || !is_listed(options_.required, mode.name)) continue;
      for (Variant variant : std::vector(chosen)) {
        if (std::exchange(variant.backend, mode.name) == mode.mode_of) chosen.push_back(std::move(variant));
      }
    }
    return chosen;
  }

  bool takes_part(const Algorithm& algorithm, const Variant& variant) {
    if (options_.preset == Preset::headline)
      return is_listed(algorithm.presets.headline_variants, variant.id());
    const std::string& replaced = registry_.backend(variant.backend).stands_in_for;
    if (replaced.empty() || is_listed(options_.required, variant.backend)) return true;
    // A simulator would need hours for the sizes that fill a GPU.
    return options_.preset == Preset::quick && !backends_.open(replaced).backend;
  }

  const Registry& registry_;
  const InputRequest& inputs_;
  const CompareOptions& options_;
  OpenedBackends& backends_;
  std::set<std::string> known_;
};

}  // namespace

std::vector<AlgorithmPlan> plan_comparisons(const Registry& registry, const InputRequest& inputs,
                                            const CompareOptions& options, OpenedBackends& backends) {
  require_consistent(registry, inputs, options);
  return Planner(registry, inputs, options, backends).plan_all();
}

}  // namespace gpuduel
