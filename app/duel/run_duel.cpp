#include "duel/run_duel.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include <gpuduel/compare.hpp>
#include <gpuduel/gl.hpp>

#include "commands/outputs.hpp"
#include "core/input_loading.hpp"
#include "duel/activity.hpp"
#include "duel/outcome.hpp"
#include "formats/output_file.hpp"
#include "report/html_report.hpp"
#include "results/wording.hpp"

namespace gpuduel::app::duel {
namespace {

/// For `-o`: a field of one channel is written as H × W.
Algorithm with_plain_grids(Algorithm algorithm) {
  for (OutputField& field : algorithm.outputs) {
    field.get = [get = field.get](const std::any& output) -> std::optional<AnyArray> {
      const AnyArray texels = *get(output);
      return texels.columns() == 1 ? texels.reshaped({texels.rows(), texels.shape()[1]}) : texels;
    };
  }
  return algorithm;
}

void require_output(std::string_view option, const std::string& path, std::string_view ending,
                    const Duel& duel) {
  if (path.empty()) return;
  if (!path.ends_with(ending))
    throw InputError(fmt::format("{}: the file's name must end in {}", option, ending));
  require_apart_from_inputs(option, path, {.files = duel.files});
  require_writable(path);
}

/// Why little follows from agreeing on this array. Empty if there is no such reason.
std::string weakness_of(const Field& field, const Array<float>& truth) {
  const Index not_finite = std::ranges::count_if(truth, [](float value) { return !std::isfinite(value); });
  if (not_finite > 0)
    return fmt::format("{} of the {} values of {} are NaN or infinite.", not_finite, truth.size(),
                       field.name);
  const Index channels = field.format.channels;
  if (field.size.texels() > 1 && std::equal(truth.begin() + channels, truth.end(), truth.begin()))
    return fmt::format(
        "Every texel of {} is the same, which shows little. Does it start from the right values?",
        field.name);
  return "";
}

/// A narrow format is allowed more with every step, until it would hide a bug.
std::string looseness_of(const FieldPair& end) {
  const std::vector<double> bounds = end.largest_bounds();
  for (std::size_t channel = 0;
       channel < bounds.size() && end.field().format.precision != gl::Precision::full; ++channel) {
    const double magnitude = end.largest_magnitudes()[channel];
    if (magnitude == 0 || bounds[channel] < 0.02 * magnitude) continue;
    return fmt::format(
        "Over so many steps, {} lets {} be off by {:.0f}% of its largest value. --resync is far stricter.",
        name_of(end.field().format), end.field().name, 100 * bounds[channel] / magnitude);
  }
  return "";
}

class DuelRun {
 public:
  DuelRun(const Duel& duel, const Request& request, Console& console)
      : duel_(duel),
        request_(request),
        console_(console),
        sides_(duel, request.resync),
        outcome_{.was_resynced = request.resync} {}

  int run(const std::vector<std::string>& words) && {
    if (request_.resync && (!duel_.has_kernels() || duel_.has_saved_truth()))
      throw InputError("--resync needs a shader and a kernel, of which one is the truth");
    require_output("--save", request_.save, ".json", duel_);
    require_output("--html", request_.html, ".html", duel_);
    require_output("--picture", request_.picture, ".png", duel_);
    if (!request_.picture.empty() && !duel_.has_kernels() && !duel_.has_saved_truth())
      throw InputError("--picture draws two sides; for the shader's own result, use -o FILE.png");
    const Algorithm for_files = with_plain_grids(*sides_.registry("cuda").algorithm(duel_.name));
    const OutputFiles files(for_files, request_.outputs, {.files = duel_.files});
    if (files.use_standard_output()) throw InputError("-o: duel writes only to files");

    open_backends();
    compare_sides(words);
    if (duel_.has_kernels() || duel_.has_saved_truth()) judge();
    const State* const result = sides_.output_of(duel_.kernel_is_truth ? kernel_backend_ : "gl");
    if (result != nullptr) add_warnings(*result);
    end_activity();

    console_.print(request_.json ? json_of(outcome_, duel_) : text_of(outcome_, duel_));
    if (result != nullptr) files.write(sides_.input(), DuelContract::Output{*result});
    write_records();
    if (outcome_.status == Status::differs) return outputs_differ;
    if (outcome_.status == Status::skipped) return bad_input;
    return outcome_.status == Status::failed ? device_failed : fine;
  }

 private:
  Comparison& comparison() { return outcome_.results.comparisons.front(); }

  /// Also compiles, so that a mistake in either file is the user's, and not a variant that failed.
  void open_backends() {
    gl_ = sides_.open("gl", request_.open);
    sides_.stepped("gl", duel_);
    if (!duel_.has_kernels()) return;
    kernel_backend_ = request_.on.empty() ? "cuda" : request_.on;
    try {
      sides_.open(kernel_backend_, request_.open);
    } catch (const DeviceError& error) {
      if (!request_.on.empty()) throw;
      console_.note(fmt::format("kernels run on the simulator: {}", error.what()));
      kernel_backend_ = "cuda-sim";
      sides_.open(kernel_backend_, request_.open);
    }
  }

  void compare_sides(const std::vector<std::string>& words) {
    const bool is_on_a_gpu =
        duel_.has_kernels() ? kernel_backend_ == "cuda" : gl_->info().kind == DeviceKind::gpu;
    CompareOptions options{.on = {variant_id("gl")},
                           .budget_ms = request_.budget_ms.value_or(is_on_a_gpu ? 1000 : 50),
                           .device = request_.open.device,
                           .same_gpu = request_.same_gpu,
                           .with_pictures = !request_.save.empty() || !request_.html.empty(),
                           .command = words,
                           .on_note = [&](const std::string& note) { console_.note(note); }};
    if (duel_.has_kernels()) options.on.push_back(variant_id(kernel_backend_));
    outcome_.results = compare(sides_.registry(kernel_backend_), duel_.name, sides_.input(), options);

    Workload& workload = comparison().workload;
    workload.files = {request_.file};
    if (!request_.values.empty()) workload.options["set"] = joined(request_.values, " ");
    outcome_.status = analyse(comparison(), outcome_.results).verdict;
    if (!outcome_.status && std::ranges::count(comparison().results, Status::skipped, &Result::status) > 0)
      outcome_.status = Status::skipped;
  }

  /// With saved arrays both sides are judged, and the shader is the one to look at if it is wrong.
  std::string judged_backend() {
    if (!duel_.has_saved_truth()) return duel_.kernel_is_truth ? "gl" : kernel_backend_;
    return duel_.has_kernels() && comparison().results.front().passed() ? kernel_backend_ : "gl";
  }

  void judge() {
    const std::string backend = judged_backend();
    const State* const got = sides_.output_of(backend);
    const State* const truth = sides_.output_of(duel_.kernel_is_truth ? kernel_backend_ : "gl");
    for (const int place : duel_.results) {
      const Field& field = duel_.fields[place];
      if (got == nullptr || truth == nullptr) break;
      const FieldPair& end = outcome_.ends.emplace_back(field, field.saved_truth.value_or((*truth)[place]),
                                                        (*got)[place], duel_.writes_to(place, duel_.steps));
      outcome_.errors[place] = {end.largest_errors(), end.largest_bounds()};
      if (duel_.has_saved_truth() && !end.agrees() && !outcome_.explanation)
        outcome_.explanation = explain_end(duel_, end, place, backend == "gl" ? "the shader" : "the kernel");
    }
    if (duel_.has_saved_truth()) return;
    if (outcome_.status == Status::differs ||
        (outcome_.status == Status::failed && kernel_backend_ == "cuda-sim"))
      find_first_difference();
    if (request_.resync && outcome_.status <= Status::differs)
      outcome_.errors = sides_.replay_on(kernel_backend_, true).errors;
  }

  /// Also after a fault, which may only be the consequence of an earlier difference.
  void find_first_difference() {
    try {
      outcome_.explanation = explain(duel_, sides_, kernel_backend_, request_.resync);
    } catch (const DeviceError& error) {
      if (outcome_.status == Status::differs)
        console_.note(fmt::format("the replay failed: {}", error.what()));
      return;
    }
    if (!outcome_.explanation)
      outcome_.warnings.emplace_back(
          "No pass differed in a replay, so one side does not repeat its results: look for a race.");
  }

  void add_warnings(const State& result) {
    const auto warn = [&](const std::string& warning) {
      if (!warning.empty()) outcome_.warnings.push_back(warning);
    };
    if (outcome_.status < Status::differs) {
      for (const int field : duel_.results) warn(weakness_of(duel_.fields[field], result[field]));
      for (const FieldPair& end : outcome_.ends) warn(request_.resync ? "" : looseness_of(end));
    }
    const bool filters = std::ranges::count(duel_.fields, gl::Filter::linear, &Field::filter) > 0;
    if (outcome_.status == Status::differs && filters && kernel_backend_ == "cuda" &&
        gl::has_exact_filter_weights(*gl_))
      warn(
          "This OpenGL filters with exact weights, and the GPU with 8 bits. Try --on cuda-sim, which follows "
          "OpenGL.");
    if (duel_.has_kernels()) warn(sides_.kernels_on(kernel_backend_).remarks());
  }

  void write_records() {
    // They go with the side that was judged, where reports show them.
    const auto judged = std::ranges::find(
        comparison().results, variant_id(duel_.has_kernels() ? judged_backend() : "gl"), &Result::variant);
    std::vector<std::string>& notes = judged->notes;
    if (request_.resync) notes.emplace_back("each step was judged by itself, from the truth's state");
    if (outcome_.explanation)
      std::ranges::copy(lines_of(*outcome_.explanation, duel_), std::back_inserter(notes));
    std::ranges::copy(outcome_.warnings, std::back_inserter(notes));
    if (!request_.save.empty()) write_results(request_.save, outcome_.results);
    if (!request_.html.empty()) write_file(request_.html, html_report({outcome_.results}));

    if (request_.picture.empty()) {
      if (outcome_.explanation && !request_.json)
        console_.print("  --picture FILE.png draws both sides and their difference.\n");
    } else if (const std::optional<Picture> picture = picture_of(outcome_)) {
      write_png(request_.picture, *picture);
    } else {
      console_.note("--picture: one side gave nothing to draw");
    }
  }

  const Duel& duel_;
  const Request& request_;
  Console& console_;
  DuelRegistry sides_;
  std::shared_ptr<Device> gl_;
  /// Empty if the shaders run alone.
  std::string kernel_backend_;
  Outcome outcome_;
};

}  // namespace

int run_duel(const Duel& duel, const Request& request, const std::vector<std::string>& words,
             Console& console) {
  return DuelRun(duel, request, console).run(words);
}

}  // namespace gpuduel::app::duel
