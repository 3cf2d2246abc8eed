#include <gpuduel/compare.hpp>

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "compare/dealing.hpp"
#include "compare/hardware.hpp"
#include "compare/output_pictures.hpp"
#include "compare/plan.hpp"
#include "compare/variant_runner.hpp"
#include "core/input_loading.hpp"
#include "results/analysis.hpp"
#include "results/provenance.hpp"

namespace gpuduel {
namespace {

CompareOptions with_defaults(CompareOptions options, const InputRequest& inputs) {
  // The quick preset of every algorithm has to stay short on a laptop.
  const bool is_brief = options.preset == CompareOptions::Preset::quick && inputs.algorithm.empty();
  if (!options.budget_ms) options.budget_ms = is_brief ? 30 : 1000;
  if (!options.min_samples && options.preset != CompareOptions::Preset::quick) options.min_samples = 10;
  if (!options.on_progress) options.on_progress = [](double, const std::string&) {};
  if (!options.on_note) options.on_note = [](const std::string&) {};
  if (!options.on_results) options.on_results = [](const Results&) {};
  return options;
}

/// A mistyped `--device` must not quietly become a run on the CPU.
void require_named_device(const std::vector<BackendRecord>& records, const std::string& device) {
  std::string problems;
  for (const BackendRecord& record : records) {
    if (!record.device) {
      problems += fmt::format("; {}: {}", record.name, record.problem);
    } else if (record.device->kind == DeviceKind::gpu || record.device->kind == DeviceKind::software) {
      return;
    }
  }
  if (!device.empty() && !problems.empty()) throw DeviceError("--device " + device + problems);
}

/// The output that stands for one side in the pictures: the tuned variant's, or else the first.
struct PicturedOutput {
  std::string variant;
  std::any output;

  void offer(const Variant& candidate, const std::any& its_output) {
    if (variant.empty() || candidate.name == "tuned") *this = {candidate.id(), its_output};
  }
};

/// One call of `compare`.
class ComparisonRun {
 public:
  /// `given`, unless it is empty, takes the place of the input that `inputs` describes.
  ComparisonRun(const Registry& registry, const InputRequest& inputs, std::any given,
                const CompareOptions& options)
      : registry_(registry),
        given_(std::move(given)),
        options_(with_defaults(options, inputs)),
        backends_(registry, {options.device}),
        plans_(plan_comparisons(registry, inputs, options_, backends_)),
        results_{.provenance = provenance_of(options.command),
                 .is_complete = false,
                 .is_same_gpu_declared = options.same_gpu,
                 .cache = options_.cache,
                 .min_samples = options_.min_samples,
                 .shard = options_.shard,
                 .shard_plan = options_.shard ? digest_of(plans_, options_) : ""} {}

  Results run() && {
    open_backends();
    const std::vector<PlannedInput> inputs = inputs_for(options_.shard, plans_);
    input_count_ = static_cast<double>(inputs.size());
    for (const auto& [plan, input] : inputs) {
      add_sources(*plan);
      // One set of pictures says enough of a list of inputs.
      add_comparison(*plan, load(*plan, *input), options_.with_pictures && input == &plan->inputs.back());
      ++inputs_done_;
    }
    results_.is_complete = true;
    return std::move(results_);
  }

 private:
  void open_backends() {
    for (const std::string& name : options_.required) {
      const OpenedBackends::Entry& entry = backends_.open(name);
      if (!entry.backend)
        throw DeviceError(fmt::format("{} is required, but {}", name, entry.record.problem));
    }
    for (const AlgorithmPlan& plan : plans_) {
      for (const Variant& variant : plan.variants) backends_.open(variant.backend);
    }
    require_named_device(backends_.records(), options_.device);
  }

  void add_sources(const AlgorithmPlan& plan) {
    for (const Variant& variant : plan.variants) {
      for (const std::string& path : variant.sources) {
        if (const std::string* const text = registry_.source(path)) results_.sources.emplace(path, *text);
      }
    }
  }

  void show_progress(const std::string& activity) const {
    options_.on_progress(inputs_done_ / input_count_, activity);
  }

  LoadedInput load(const AlgorithmPlan& plan, const InputRequest& input) const {
    if (given_.has_value()) return {given_, workload_of(*plan.algorithm, given_)};
    show_progress(plan.algorithm->name + ": the input");
    LoadedInput loaded = load_input(*plan.algorithm, input, plan.preset, options_.on_note);
    if (!options_.device.empty())
      loaded.workload.arguments.insert(loaded.workload.arguments.end(), {"--device", options_.device});
    return loaded;
  }

  void add_comparison(const AlgorithmPlan& plan, const LoadedInput& loaded, bool with_pictures) {
    // A list may spell one input twice, as `--sizes 8,8x8` does, and a result file can hold it only once.
    const auto is_same = [&](const Comparison& done) {
      return work_key(done.workload) == work_key(loaded.workload);
    };
    if (std::ranges::any_of(results_.comparisons, is_same)) return;
    // Only now that an input has loaded, so that a bad file gets its error at once, and nothing else.
    if (!hardware_) {
      hardware_.emplace(registry_, backends_, options_, results_);
      options_.on_results(results_);
    }
    backends_.reopen_lost();
    results_.comparisons.push_back(run_variants(plan, loaded, with_pictures));
    options_.on_results(results_);
  }

  Comparison run_variants(const AlgorithmPlan& plan, const LoadedInput& loaded, bool with_pictures) {
    Comparison comparison{.workload = loaded.workload};
    std::vector<OpenedVariant> opened;
    std::vector<Variant> variants = plan.variants;
    const auto after_gl =
        std::ranges::find(variants.rbegin(), variants.rend(), "gl", &Variant::backend).base();
    const std::vector<Variant> controls = hardware_->wide_controls(plan.variants);
    variants.insert(after_gl, controls.begin(), controls.end());
    for (const Variant& variant : variants) {
      comparison.results.push_back({.variant = variant.id(),
                                    .idea = variant.idea,
                                    .sources = variant.sources,
                                    .reason = backends_.open(variant.backend).record.problem});
      if (std::optional<OpenedVariant> each = hardware_->open(variant)) opened.push_back(std::move(*each));
    }
    std::ranges::move(hardware_->open_held(plan.variants), std::back_inserter(opened));

    const std::string activity = plan.algorithm->name + " " + loaded.workload.size;
    show_progress(activity);
    PicturedOutput gl;
    PicturedOutput cuda;
    const Algorithm algorithm = with_truth_on_our_device(*plan.algorithm);
    VariantRunner runner(algorithm, loaded.input,
                         {*options_.budget_ms, options_.min_samples, options_.cache});
    runner.on_round = [&] { show_progress(activity); };
    runner.on_output = [&](const OpenedVariant& each, const std::any& output) {
      const std::string& backend = each.variant.backend;
      if (!with_pictures || hardware_->is_held(each)) return;
      if (backend == "gl") gl.offer(each.variant, output);
      if (backend == "cuda" || backend == "cuda-sim") cuda.offer(each.variant, output);
    };
    std::vector<Result> results = runner.run(opened);
    for (std::size_t i = 0; i < opened.size(); ++i) record(std::move(results[i]), opened[i], comparison);
    if (!gl.variant.empty() && !cuda.variant.empty())
      comparison.pictures = draw(*plan.algorithm, loaded.input, gl, cuda);
    return comparison;
  }

  /// The registry would run a truth on the default device, whichever was asked for.
  Algorithm with_truth_on_our_device(Algorithm algorithm) {
    if (algorithm.truth.empty()) return algorithm;
    const Variant truth = registry_.variant(algorithm.name, algorithm.truth);
    algorithm.reference = [truth, &opened = backends_.open(truth.backend)](const std::any& input) {
      if (!opened.backend)
        throw Unsupported(fmt::format("the truth, {}, cannot run: {}", truth.id(), opened.record.problem));
      return opened.backend->run(truth.algorithm, input, truth.name);
    };
    return algorithm;
  }

  void record(Result result, const OpenedVariant& opened, Comparison& comparison) const {
    hardware_->rate(result, opened, comparison.workload.work);
    Result& row = *std::ranges::find(comparison.results, result.variant, &Result::variant);
    if (hardware_->is_held(opened)) {
      row.equal_share = HeldRun{result.status, result.reason, result.compute, result.share_of_ceiling};
      row.was_throttled = row.was_throttled || result.was_throttled;
    } else {
      result.idea = std::move(row.idea);
      result.sources = std::move(row.sources);
      row = std::move(result);
    }
  }

  /// Drawing a wrong output may fail, and that must not cost the results.
  std::optional<OutputPictures> draw(const Algorithm& algorithm, const std::any& input,
                                     const PicturedOutput& gl, const PicturedOutput& cuda) const {
    std::optional<OutputPictures> pictures;
    try {
      pictures = picture_outputs(algorithm, input, gl.output, cuda.output);
    } catch (const std::exception& error) {
      options_.on_note(fmt::format("{} goes without pictures: {}", algorithm.name, error.what()));
    }
    if (!pictures) return {};
    pictures->gl_variant = gl.variant;
    pictures->cuda_variant = cuda.variant;
    return pictures;
  }

  const Registry& registry_;
  std::any given_;
  CompareOptions options_;
  OpenedBackends backends_;
  std::vector<AlgorithmPlan> plans_;
  Results results_;
  std::optional<Hardware> hardware_;
  double inputs_done_ = 0;
  double input_count_ = 0;
};

}  // namespace

Results compare(const Registry& registry, const InputRequest& inputs, const CompareOptions& options) {
  return ComparisonRun(registry, inputs, {}, options).run();
}

Results compare(const Registry& registry, std::string_view algorithm, const std::any& input,
                const CompareOptions& options) {
  const Algorithm& contract = *registry.algorithm(algorithm);
  if (input.type() != contract.default_input.type())
    throw std::logic_error("compare: this is not an Input of " + contract.name);
  if (options.sizes) throw InputError("sizes make inputs, so they do not go with an input of your own");
  contract.require_valid(input);
  return ComparisonRun(registry, {.algorithm = contract.name}, input, options).run();
}

}  // namespace gpuduel
