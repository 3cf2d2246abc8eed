#include "compare/dealing.hpp"

#include <functional>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gpuduel {

std::vector<PlannedInput> inputs_for(const std::optional<Shard>& shard,
                                     const std::vector<AlgorithmPlan>& plans) {
  std::multimap<std::size_t, PlannedInput> by_size;
  for (const AlgorithmPlan& plan : plans) {
    std::map<std::optional<std::string>, std::size_t> ranks;
    for (const InputRequest& input : plan.inputs) {
      const std::size_t rank = ranks.try_emplace(input.size, ranks.size()).first->second;
      by_size.emplace(shard ? rank : 0, PlannedInput{&plan, &input});
    }
  }
  std::vector<PlannedInput> inputs;
  Index place = 0;
  for (const auto& each : by_size) {
    if (shard.value_or(Shard{}).has(place++)) inputs.push_back(each.second);
  }
  return inputs;
}

std::string digest_of(const std::vector<AlgorithmPlan>& plans, const CompareOptions& options) {
  std::string text =
      fmt::format("{} {} {}\n", options.on, static_cast<int>(options.preset), name_of(options.cache));
  for (const AlgorithmPlan& plan : plans) {
    for (const InputRequest& input : plan.inputs) {
      text += fmt::format("{} {} {} {} {} {} {} {} {}\n", plan.algorithm->name, input.options,
                          input.type ? name_of(*input.type) : "", input.files, input.named_files,
                          input.columns, input.size.value_or(""), input.pattern.value_or(""),
                          input.seed ? std::to_string(*input.seed) : "");
    }
  }
  return fmt::format("{:016x}", std::hash<std::string>()(text));
}

}  // namespace gpuduel
