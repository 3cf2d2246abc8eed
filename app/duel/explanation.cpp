#include "duel/explanation.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/format.h>

#include "results/wording.hpp"

namespace gpuduel::app::duel {
namespace {

std::optional<Suggestion> pattern_of(const FieldPair& values, const SideNames& names) {
  std::optional<Suggestion> found = missing_values(values, names);
  if (!found) found = only_on_the_border(values);
  if (!found) found = rearranged(values, names);
  return found ? found : scattered(values);
}

/// Whether the shader gives the kernel's values, once `altered` has changed how its fields are sampled.
bool shader_matches(const Duel& altered, const Difference& difference, int field, DuelRegistry& sides) {
  SteppedSide shader = sides.stepped("gl", altered);
  shader.upload(difference.before);
  shader.run({.step = difference.when.step});
  const Array<float>& of_kernel =
      altered.kernel_is_truth ? difference.values.expected() : difference.values.got();
  return FieldPair(altered.fields[field], shader.download(field), of_kernel, 1).agrees();
}

/// Runs the pass again with every other wrap and filter: on each field that it samples, and on all at once.
std::optional<Suggestion> other_sampling(const Duel& duel, const Difference& difference,
                                         DuelRegistry& sides) {
  const Pass& pass = duel.passes[difference.when.pass];
  const auto target = static_cast<int>(&difference.values.field() - duel.fields.data());
  std::set<int> all;
  for (const ShaderSampler& sampler : pass.shader.samplers) all.insert(pass.inputs.at(sampler.name));
  std::vector<std::set<int>> groups;
  groups.reserve(all.size());
  for (const int field : all) groups.push_back({field});
  if (all.size() > 1) groups.push_back(all);

  const auto attempt = [&]<class Mode>(const std::set<int>& group, Mode Field::* member,
                                       Mode mode) -> std::string {
    Duel altered = duel;
    altered.passes = {pass};
    std::vector<std::string> changes;
    for (const int place : group) {
      Field& field = altered.fields[place];
      if (field.*member == mode || (field.is_rectangle && std::is_same_v<Mode, gl::Wrap>)) continue;
      changes.push_back(fmt::format("{} as {}, not {}", field.name, name_of(mode), name_of(field.*member)));
      field.*member = mode;
    }
    if (changes.empty() || !shader_matches(altered, difference, target, sides)) return "";
    return fmt::format("The shader gives the kernel's values if it samples {}.", joined(changes, ", and "));
  };
  for (const std::set<int>& group : groups) {
    for (const gl::Wrap wrap : {gl::Wrap::clamp, gl::Wrap::repeat, gl::Wrap::mirror}) {
      const std::string proof = attempt(group, &Field::wrap, wrap);
      if (proof.empty()) continue;
      const std::optional<Suggestion> border = only_on_the_border(difference.values);
      return Suggestion{
          "border", (border ? border->text : "they differ in wrapping, beyond the border.") + " " + proof};
    }
    for (const gl::Filter filter : {gl::Filter::nearest, gl::Filter::linear}) {
      const std::string proof = attempt(group, &Field::filter, filter);
      if (!proof.empty()) return Suggestion{"filter", "they filter differently. " + proof};
    }
  }
  return {};
}

Suggestion growing_rounding(const Replay& resynced, const Duel& duel) {
  // About 16 times the spacing of floats.
  constexpr double most_rounding = 2e-6;
  const double error = resynced.largest_relative_error;
  const bool is_a_lot = error > most_rounding && std::ranges::all_of(duel.fields, [](const Field& field) {
                          return field.format.precision == gl::Precision::full;
                        });
  return {
      "rounding",
      fmt::format(
          "rounding that grows. Started from the same state, every step agrees, to {:.2g} of its channel's "
          "largest value{}. --resync judges each step by itself.",
          error, is_a_lot ? "; for 32-bit floats that is a lot, so check the constants too" : "")};
}

std::string moment_text(const Moment& when, const Duel& duel) {
  const Pass& pass = duel.passes[when.pass];
  return fmt::format("step {}, pass {} ({}{})", when.step, when.pass,
                     pass.shader.request.fragment.filename().string(),
                     pass.repeat > 1 ? fmt::format(", repetition {}", when.repetition) : "");
}

std::string value_text(float value) {
  return std::bit_cast<std::uint32_t>(value) == poison_word ? "nothing" : to_text(value);
}

}  // namespace

std::optional<Explanation> explain(const Duel& duel, DuelRegistry& sides, const std::string& kernel_backend,
                                   bool resync) {
  const Replay replayed = sides.replay_on(kernel_backend, resync);
  if (!replayed.difference) return {};
  Explanation explanation{.names = {"the shader", "the kernel"}, .first = *replayed.difference};
  if (duel.kernel_is_truth) std::swap(explanation.names.truth, explanation.names.other);

  // A pattern shows best in a step that both sides began from the same state.
  const bool began_alike = resync || explanation.first.when.step == 0;
  const Replay resynced = began_alike ? replayed : sides.replay_on(kernel_backend, true);
  if (!resynced.difference) {
    explanation.suggestion = growing_rounding(resynced, duel);
    return explanation;
  }
  const Difference& clearest = *resynced.difference;
  explanation.suggestion = other_sampling(duel, clearest, sides);
  if (!explanation.suggestion) explanation.suggestion = pattern_of(clearest.values, explanation.names);
  if (clearest.when.step != explanation.first.when.step ||
      clearest.when.pass != explanation.first.when.pass) {
    const Suggestion later = explanation.suggestion.value_or(Suggestion{"", "no pattern shows."});
    explanation.suggestion = {
        later.pattern, fmt::format("that is only drift. With --resync they first differ in {}, where {}",
                                   moment_text(clearest.when, duel), later.text)};
  }
  return explanation;
}

Explanation explain_end(const Duel& duel, const FieldPair& values, int field, const std::string& side_name) {
  Moment last{.step = duel.steps - 1};
  for (const Moment& moment : duel.moments_of(0)) {
    if (std::ranges::count(duel.passes[moment.pass].targets, field) > 0)
      last = {last.step, moment.pass, moment.repetition};
  }
  const SideNames names{"the saved array", side_name};
  return {names, {last, values, {}}, pattern_of(values, names)};
}

std::vector<std::string> lines_of(const Explanation& explanation, const Duel& duel) {
  const FieldPair& values = explanation.first.values;
  const std::vector<Index>& at = values.verdict().mismatch->position;
  const Index index = (at[0] * values.field().size.width + at[1]) * values.field().format.channels + at[2];
  return {fmt::format("{} {}, texel ({}, {}) of {}, channel {}: {} has {}, {} {}.",
                      duel.has_saved_truth() ? "At the end, after" : "First difference:",
                      moment_text(explanation.first.when, duel), at[1], at[0], values.field().name,
                      channel_name(at[2]), explanation.names.truth, value_text(values.expected()[index]),
                      explanation.names.other, value_text(values.got()[index])),
          fmt::format("There, {}.", extent_of(values)),
          "Pattern: " + (explanation.suggestion
                             ? explanation.suggestion->text
                             : "no border, shift, flip or swap explains it, so compare the arithmetic.")};
}

}  // namespace gpuduel::app::duel
