#include "duel/duel.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

namespace gpuduel::app::duel {
namespace {

constexpr Size size_without_fields{256, 256};

bool writes(const Pass& pass, int field) { return std::ranges::count(pass.targets, field) > 0; }

class DuelLoader {
 public:
  DuelLoader(const Description& description, const NoteHandler& on_note)
      : description_(description),
        on_note_(on_note),
        duel_{.name = std::filesystem::path(description.file).stem(),
              .steps = description.steps,
              .kernel_is_truth = description.kernel_is_truth,
              .files = {description.file}} {}

  Duel load() && {
    for (const PassDescription& pass : description_.passes) add_pass(pass);
    add_fields();
    for (std::size_t i = 0; i < duel_.passes.size(); ++i)
      set_targets(duel_.passes[i], description_.passes[i]);
    for (std::size_t i = 0; i < duel_.passes.size(); ++i) set_inputs(duel_.passes[i], description_.passes[i]);
    choose_results();
    require_one_kind_of_duel();
    require_names_used();
    note_missing_feedback();
    return std::move(duel_);
  }

 private:
  void add_pass(const PassDescription& description) {
    Pass& pass = duel_.passes.emplace_back(Pass{.shader = read_shader(description.shader),
                                                .repeat = description.repeat,
                                                .only_in_step_0 = description.only_in_step_0});
    for (const auto& source : pass.shader.sources) duel_.files.push_back(source.first);
    if (description.kernel.empty()) return;
    pass.kernel = read_signature(description.kernel);
    duel_.files.push_back(pass.kernel->file);
  }

  void add_fields() {
    // Those that tell their own size come first, since the rest may take it.
    for (const bool has_size : {true, false}) {
      for (const FieldDescription& field : description_.fields) {
        if (has_size == (field.size || !field.file.empty())) add_field(field);
      }
    }
  }

  int add_field(FieldDescription field) {
    field.tolerance = field.tolerance.or_else(description_.tolerance);
    const Size size =
        description_.size.value_or(duel_.fields.empty() ? size_without_fields : duel_.fields.front().size);
    duel_.fields.push_back(load_field(field, size, on_note_));
    for (const std::string& file : {field.file, field.truth}) {
      if (!file.empty()) duel_.files.push_back(file);
    }
    return places_[field.name] = static_cast<int>(duel_.fields.size()) - 1;
  }

  /// Each output that has no target gets a new field.
  void set_targets(Pass& pass, const PassDescription& description) {
    const std::string shader = description.shader.fragment;
    const std::size_t outputs = std::max<std::size_t>(pass.shader.outputs.size(), 1);
    if (description.targets.size() > outputs)
      throw InputError(
          fmt::format("{} has {} targets, but writes only {}", shader, description.targets.size(), outputs));
    for (const std::string& name : description.targets) pass.targets.push_back(places_.at(name));
    if (std::set(pass.targets.begin(), pass.targets.end()).size() < pass.targets.size())
      throw InputError(fmt::format("{} has one field as two of its targets", shader));

    while (pass.targets.size() < outputs) {
      FieldDescription field{.name = outputs == 1 ? "out" : fmt::format("out{}", pass.targets.size())};
      while (places_.contains(field.name)) field.name += '_';
      if (!pass.targets.empty()) field.size = duel_.size_of(pass);
      pass.targets.push_back(add_field(field));
    }
    for (const int target : pass.targets) {
      const Field& field = duel_.fields[target];
      if (field.size != duel_.size_of(pass))
        throw InputError(fmt::format("the targets of {} must have one size, but {} is {} and the first {}",
                                     shader, field.name, name_of(field.size), name_of(duel_.size_of(pass))));
    }
    if (duel_.passes.size() == 1 && description_.size.value_or(duel_.size_of(pass)) != duel_.size_of(pass)) {
      throw InputError(fmt::format("--size: the output replaces {}, which is {}",
                                   duel_.fields[pass.targets.front()].name, name_of(duel_.size_of(pass))));
    }
  }

  void set_inputs(Pass& pass, const PassDescription& description) {
    for (const FieldDescription& field : description_.fields)
      pass.inputs[field.name] = places_.at(field.name);
    for (const auto& [sampler, field] : description.inputs) pass.inputs[sampler] = places_.at(field);
    std::vector<std::string> names;
    names.reserve(pass.inputs.size());
    for (const auto& input : pass.inputs) names.push_back(input.first);
    require_fed(pass.shader, names);

    for (const ShaderSampler& sampler : pass.shader.samplers) {
      const int place = pass.inputs.at(sampler.name);
      Field& field = duel_.fields[place];
      if (!sampled_.insert(place).second && field.is_rectangle != sampler.is_rectangle)
        throw InputError(fmt::format("{}: {} is sampled both as a rectangle and as a 2D texture",
                                     sampler.place, field.name));
      field.is_rectangle = sampler.is_rectangle;
      if (field.is_rectangle && field.wrap != gl::Wrap::clamp)
        throw InputError(
            fmt::format("{}: a rectangle texture cannot {}, only clamp", sampler.place, name_of(field.wrap)));
    }
  }

  /// With saved arrays, only the fields that have one.
  void choose_results() {
    const bool has_saved =
        std::ranges::any_of(duel_.fields, [](const Field& field) { return field.saved_truth.has_value(); });
    for (auto pass = duel_.passes.rbegin(); pass != duel_.passes.rend(); ++pass) {
      for (const int field : pass->targets) {
        if (std::ranges::count(duel_.results, field) == 0 &&
            has_saved == duel_.fields[field].saved_truth.has_value())
          duel_.results.push_back(field);
      }
    }
    for (const auto& [name, field] : places_) {
      if (duel_.fields[field].saved_truth && std::ranges::count(duel_.results, field) == 0)
        throw InputError(fmt::format("the field {} has a truth, but no pass writes it", name));
    }
  }

  void require_one_kind_of_duel() const {
    for (const Pass& pass : duel_.passes) {
      if (pass.kernel.has_value() != duel_.has_kernels())
        throw InputError(description_.file + ": give every pass a kernel, or none");
    }
    if (duel_.kernel_is_truth && (!duel_.has_kernels() || duel_.has_saved_truth()))
      throw InputError(description_.file + R"(: truth = "kernel" needs kernels, and no saved array)");
  }

  bool is_mentioned(const std::string& name) const {
    return std::ranges::any_of(duel_.passes, [&](const Pass& pass) {
      return (pass.kernel && mentions(pass.kernel->text, name)) ||
             std::ranges::any_of(pass.shader.sources,
                                 [&](const auto& source) { return mentions(source.second, name); });
    });
  }

  /// A field that is fed back must be sampled. Another may be for a kernel, or for a sampler that is not in
  /// use.
  bool is_used(const FieldDescription& field) const {
    const int place = places_.at(field.name);
    return sampled_.contains(place) || (duel_.writes_to(place, 1) == 0 && is_mentioned(field.name));
  }

  /// After a mistyped name the duel would run on zeros or on a default, and a wrong port might agree.
  void require_names_used() const {
    for (const FieldDescription& field : description_.fields) {
      // A shader that samples nothing may still be given a target of some format.
      const bool only_gives_a_format = sampled_.empty() && duel_.writes_to(places_.at(field.name), 1) > 0;
      if (field.is_from_an_option && !only_gives_a_format && !is_used(field))
        throw InputError(fmt::format("no shader has a sampler called {}", field.name));
    }
    for (const Pass& pass : duel_.passes) {
      for (const auto& [name, values] : pass.shader.request.values) {
        if (!is_mentioned(name))
          throw InputError(fmt::format("{} is set, but no shader or kernel has that name", name));
      }
    }
  }

  void note_missing_feedback() const {
    const auto is_written = [&](int field) { return duel_.writes_to(field, 1) > 0; };
    if (duel_.steps > 1 && !sampled_.empty() && std::ranges::none_of(sampled_, is_written))
      on_note_("no output is fed back, so every step starts from the same fields; is --feedback missing?");
  }

  const Description& description_;
  const NoteHandler& on_note_;
  Duel duel_;
  std::map<std::string, int> places_;
  std::set<int> sampled_;
};

}  // namespace

State Duel::start() const {
  State state;
  for (const Field& field : fields) state.push_back(field.start);
  return state;
}

std::vector<Moment> Duel::moments_of(Index step) const {
  std::vector<Moment> moments;
  for (int pass = 0; pass < std::ssize(passes); ++pass) {
    if (step > 0 && passes[pass].only_in_step_0) continue;
    for (Index turn = 0; turn < passes[pass].repeat; ++turn) moments.push_back({step, pass, turn});
  }
  return moments;
}

Index Duel::writes_to(int field, Index step_count) const {
  Index count = 0;
  for (const Pass& pass : passes) {
    if (writes(pass, field)) count += pass.repeat * (pass.only_in_step_0 ? 1 : step_count);
  }
  return count;
}

Duel load(const Description& description, const NoteHandler& on_note) {
  return DuelLoader(description, on_note).load();
}

}  // namespace gpuduel::app::duel
