#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/compare.hpp>
#include <gpuduel/files.hpp>

#include <algorithm>

#include "compare/output_pictures.hpp"
#include "core/planted.hpp"
#include "report/html_report.hpp"
#include "results/pairs.hpp"
#include "support/command.hpp"
#include "support/saved_comparison.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using testing::Approx;
using testing::command;
using testing::compare;
using testing::contains;
using testing::Outcome;
using testing::Saved;

struct Model {
  int gl_multiprocessors = 4;
  bool can_share = true;
  bool is_hot = false;
  std::string gl_uuid = "model";
  /// A letter for each timed run: g, c, h for the held device, or w for the wide one.
  std::string turns;
  int flushes = 0;
  /// The wide device declines the next job that it computes.
  bool wide_declines = false;
};

/// Work takes `slowness` over the multiprocessors, so briefly that the wall clock never contradicts it.
class ModelGpu final : public Device {
 public:
  ModelGpu(Model& model, char letter, int multiprocessors, double slowness)
      : model_(model), letter_(letter), slowness_(slowness) {
    info_.multiprocessors = multiprocessors;
    if (letter == 'g') info_.uuid = model.gl_uuid;
    info_.cache_bytes = letter == 'g' ? 0 : 1000;
  }

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Workspace> make_workspace() override {
    is_probing_ = false;
    return planted::pretend_gpu("")->make_workspace();
  }
  std::optional<Probe> make_probe(Ceiling ceiling, Workspace&) override {
    if (letter_ == 'w' && ceiling == Ceiling::scatter) return {};
    is_probing_ = true;
    return Probe{slowness_, [] {}};
  }
  void flush_caches() override { ++model_.flushes; }
  std::optional<bool> is_throttled() override { return letter_ == 'c' && model_.is_hot; }

  std::optional<double> time(const std::function<void()>& work) override {
    if (letter_ == 'w' && !is_probing_ && std::exchange(model_.wide_declines, false))
      throw Unsupported("a.frag needs blending");
    work();
    model_.turns += letter_;
    return 0.01 * slowness_ / info_.multiprocessors;
  }

  std::shared_ptr<Device> share(int multiprocessors) override {
    if (!model_.can_share) return Device::share(multiprocessors);
    return std::make_shared<ModelGpu>(model_, 'h', multiprocessors, slowness_);
  }

 private:
  Model& model_;
  char letter_;
  double slowness_;
  bool is_probing_ = false;
  DeviceInfo info_{.name = "Model GPU", .kind = DeviceKind::gpu, .uuid = "model"};
};

/// Shaders are three times as slow as kernels on the same hardware, and CUDA has 128 multiprocessors.
Registry registry_of(Model& model) {
  Registry registry;
  Algorithm negate = planted::Negate::contract();
  negate.work = [values = negate.inputs.front().get](const std::any& input) {
    return Work{.bytes_read = 4.0 * static_cast<double>(values(input).size())};
  };
  registry.add(negate);
  registry.add(BackendInfo{.name = "gl", .open = [&](const OpenOptions&) {
                             return std::make_shared<ModelGpu>(model, 'g', model.gl_multiprocessors, 3);
                           }});
  registry.add(BackendInfo{.name = "cuda", .open = [&](const OpenOptions&) {
                             return std::make_shared<ModelGpu>(model, 'c', 128, 1);
                           }});
  for (const char* const backend : {"gl", "cuda"}) {
    Variant variant = planted::registry().variant("negate", backend);
    registry.add(variant);
    variant.name = "textbook";
    registry.add(variant);
  }
  return registry;
}

/// On the whole GPU, shaders are twice as slow as kernels.
Registry registry_with_wide(Model& model) {
  Registry registry = registry_of(model);
  registry.add(
      BackendInfo{.name = "gl-wide",
                  .open = [&](const OpenOptions&) { return std::make_shared<ModelGpu>(model, 'w', 128, 2); },
                  .mode_of = "gl"});
  return registry;
}

TEST_CASE("a speed-up is split into programming model and hardware share", "[compare]") {
  Model model;
  const auto [outcome, results] =
      compare("negate --on gl,cuda,gl/textbook,cuda/textbook", registry_of(model));
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, contains("about 4 of this GPU's 128") && contains("96.0x") && contains("3.00x") &&
                              contains("32.0x") && contains("on GL's share"));
  const Analysis analysis = analyse(results.comparisons.at(0), results);
  for (const std::optional<SpeedUp>& speed_up : {analysis.speed_up, analysis.textbook_speed_up}) {
    CHECK(speed_up.value_or(SpeedUp{}).programming_model.value_or(0) == Approx(3));
    CHECK(speed_up.value_or(SpeedUp{}).hardware_share.value_or(0) == Approx(32));
  }
}

TEST_CASE("a speed-up names its variants unless both are tuned", "[compare]") {
  Model model;
  CHECK_THAT(compare("negate --on gl/textbook,cuda", registry_of(model)).outcome.out,
             contains("gl/textbook over cuda/tuned"));
  CHECK_THAT(compare("negate --on gl/textbook,gl,cuda", registry_of(model)).outcome.out,
             !contains(" over cuda/"));
}

TEST_CASE("CUDA is held only where it has to be, and can be", "[compare]") {
  Model whole{.gl_multiprocessors = 128};
  CHECK_THAT(compare("negate --on gl,cuda", registry_of(whole)).outcome.out,
             contains("Both sides reach the whole"));
  CHECK_THAT(whole.turns, !contains("h"));

  Model stubborn{.can_share = false};
  const Outcome outcome = compare("negate --on gl,cuda", registry_of(stubborn)).outcome;
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, contains("96.0x") && contains("cannot be held") && !contains("3.00x"));
}

TEST_CASE("the user can say that GL and CUDA are on one GPU, and the results record it", "[compare]") {
  Model model{.is_hot = true, .gl_uuid = GENERATE("from Direct3D", "")};
  const Saved unsaid = compare("negate --on gl,cuda --budget 0", registry_of(model));
  CHECK_THAT(unsaid.outcome.out, contains("use --same-gpu") && !contains("96.0x"));
  CHECK_FALSE(unsaid.results.is_same_gpu_declared);

  const auto [outcome, results] = compare("negate --on gl,cuda --budget 0 --same-gpu", registry_of(model));
  CHECK_THAT(outcome.out, contains("96.0x") && contains("The user said"));
  CHECK(results.is_same_gpu_declared);
  CHECK(analyse(results.comparisons.at(0), results).speed_up.value().programming_model.value() == Approx(3));
  CHECK(results.comparisons.at(0).find("gl/tuned")->was_throttled);
  CHECK_THAT(app::html_report({results}), contains("96.0×") && contains("The user said"));

  Results in_software = results;
  in_software.backends.at(0).device->kind = DeviceKind::software;
  CHECK_FALSE(analyse(in_software.comparisons.at(0), in_software).speed_up);
}

TEST_CASE("variants are sampled in turns", "[compare]") {
  Model model;
  compare("negate --on gl,cuda --budget 100000", registry_of(model));
  CHECK_THAT(model.turns, contains("gchgchgchgchgchgchgchgch"));
}

TEST_CASE("GL runs again on the whole GPU only where it has a share, and no variants were named",
          "[compare]") {
  const auto compare_with_wide = [](const std::string& words, Model model) {
    return compare("negate --budget 0" + words, registry_with_wide(model)).results;
  };
  const Results results = compare_with_wide("", {});
  for (const char* const id : {"gl-wide/textbook", "gl-wide/tuned"}) {
    const Result* const control = results.comparisons.at(0).find(id);
    REQUIRE(control != nullptr);
    CHECK(control->status == Status::identical);
    CHECK(control->compute.median == Approx(0.02 / 128));
  }
  CHECK(results.find("gl-wide")->ceilings);

  CHECK(compare_with_wide("", {.gl_multiprocessors = 128}).find("gl-wide") == nullptr);
  CHECK(compare_with_wide(" --on gl,cuda", {}).find("gl-wide") == nullptr);
  for (const int share : {4, 128}) {
    const Results required = compare_with_wide(" --require gl-wide", {.gl_multiprocessors = share});
    CHECK(std::ranges::count(required.comparisons.at(0).results, "gl-wide", &Result::backend) == 2);
  }
}

TEST_CASE("gl-wide gives the second estimate where it joins, and costs nothing where it declines",
          "[compare]") {
  Model model{.wide_declines = true};
  const auto [outcome, results] = compare("negate --budget 0", registry_with_wide(model));
  CHECK(outcome.code == 0);
  const Comparison& comparison = results.comparisons.at(0);
  REQUIRE(comparison.find("gl-wide/tuned")->status == Status::skipped);
  CHECK(member_of(Pairing::textbook, comparison, "gl-wide") == comparison.find("gl-wide/textbook"));
  CHECK(member_of(Pairing::tuned, comparison, "gl-wide") == nullptr);
  CHECK_THAT(outcome.out, !contains("gl-wide ms") && contains("cuda on GL's share  gl-wide"));
  for (const std::string& text : {outcome.out, app::html_report({results})}) {
    CHECK_THAT(text, contains("a.frag needs blending") && contains("gl-wide skipped 1 of its 2 runs") &&
                         (contains("2.00 to 3.00x") || contains("2.00–3.00×")));
  }
}

TEST_CASE("a comparison goes on where gl-wide does not open", "[compare]") {
  Model model;
  Registry registry = registry_of(model);
  registry.add(BackendInfo{
      .name = "gl-wide",
      .open = [](const OpenOptions&) -> std::shared_ptr<Device> { throw DeviceError("no compute shaders"); },
      .mode_of = "gl"});
  const Outcome outcome = compare("negate --budget 0", registry).outcome;
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out,
             contains("no compute shaders") && contains("only one of two estimates") && contains("3.00x"));
}

TEST_CASE("the first transfer, which pays for the driver's buffers, is no sample", "[compare]") {
  struct Counted : Job<planted::Negate> {
    explicit Counted(int& count) : uploads(count) {}
    void upload(const Input& input) override {
      given = input;
      ++uploads;
    }
    void compute() override {}
    Output download() override { return {given.values}; }

    int& uploads;
    Input given;
  };
  Model model;
  Registry registry = registry_of(model);
  int uploads = 0;
  registry.add(VariantMaker<Workspace>{"cuda"}.prepared_by<planted::Negate>(
      {.name = "counted"}, [&](Workspace&, const auto&) { return std::make_unique<Counted>(uploads); }));
  const auto samples_with = [&](const std::string& words) {
    uploads = 0;
    const Results results = compare("negate --on cuda/counted --budget " + words, registry).results;
    return std::pair(results.comparisons.at(0).results.at(0).upload_samples.size(), uploads);
  };
  CHECK(samples_with("0") == std::pair<std::size_t, int>(1, 1));
  CHECK(samples_with("0 --min-samples 10") == std::pair<std::size_t, int>(3, 4));
  CHECK(samples_with("100000") == std::pair<std::size_t, int>(5, 6));
}

TEST_CASE("every row gets the fewest samples, whatever the budget", "[compare]") {
  const auto samples_with = [](const std::string& words) {
    Model model;
    const Results results = compare("negate --on cpu,gl,cuda --budget 0" + words, registry_of(model)).results;
    const std::vector<Result>& rows = results.comparisons.at(0).results;
    return std::vector{rows.at(0).compute.samples.size(), rows.at(1).compute.samples.size(),
                       rows.at(2).equal_share.value().compute.samples.size()};
  };
  using Counts = std::vector<std::size_t>;
  CHECK(samples_with("") == Counts{1, 3, 3});
  CHECK(samples_with(" --preset full") == Counts{10, 10, 10});
  CHECK(samples_with(" --preset full --min-samples 2") == Counts{2, 2, 2});
  CHECK(samples_with(" --min-samples 301") == Counts{301, 301, 301});
  testing::check_refusal("compare heat --min-samples 0", "--min-samples");
  testing::check_refusal("compare heat --min-samples few", "--min-samples");
}

TEST_CASE("with warm caches nothing comes between a variant's samples", "[compare]") {
  Model model;
  Registry registry = registry_of(model);
  CompareOptions options{.on = {"gl", "cuda"}, .budget_ms = 0, .cache = GENERATE(Cache::cold, Cache::warm)};
  options.on_results = [&](const Results& so_far) {
    if (so_far.comparisons.empty()) model = {};  // The ceilings are always measured cold.
  };
  CHECK(gpuduel::compare(registry, {.algorithm = "negate"}, options).cache == options.cache);
  CHECK(model.flushes == (options.cache == Cache::cold ? std::ssize(model.turns) : 0));
  CHECK((model.turns.find("gch") == std::string::npos) == (options.cache == Cache::warm));
  CHECK(compare("negate --on cuda --budget 0 --cache warm", registry).results.cache == Cache::warm);
  testing::check_refusal("compare heat --cache tepid", "cold, warm");
}

TEST_CASE("a timed reference does not run again for the check", "[compare]") {
  Algorithm negate = planted::Negate::contract();
  int runs = 0;
  negate.reference = [&runs, plain = negate.reference](const std::any& input) {
    ++runs;
    return plain(input);
  };
  Registry registry;
  registry.add(negate);
  CHECK(compare("negate --budget 0 --min-samples 4", registry).outcome.code == 0);
  CHECK(runs == 4);
}

TEST_CASE("compare --json prints the result file and nothing else", "[compare]") {
  const auto [outcome, results] =
      compare("negate --on gl,cuda/one-bit --budget 0 --json", planted::registry());
  CHECK(outcome.code == 1);
  CHECK(outcome.out == to_json(results));
  CHECK_THAT(outcome.err, contains("cuda/one-bit"));
}

TEST_CASE("results that fit in the cache or were throttled are marked on both backends", "[compare]") {
  Model model{.is_hot = GENERATE(false, true)};
  const Results results =
      compare("negate --on cpu,gl,cuda --sizes 250,251 --budget 0", registry_of(model)).results;
  REQUIRE(results.comparisons.size() == 2);
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      const bool is_gpu = result.backend() != "cpu";
      CHECK(result.fits_in_cache == (is_gpu && comparison.workload.size == "250"));
      CHECK(result.was_throttled == (is_gpu && model.is_hot));
    }
  }
}

TEST_CASE("compare's files replace neither its input nor a file of another format", "[compare]") {
  const testing::TemporaryFolder folder;
  const auto refusal = [&](const std::string& name, const std::string& words) {
    const testing::Outcome outcome =
        command("compare " + words + " " + folder.write(name, "1\n2\n") + " --on cpu");
    CHECK(outcome.code == 2);
    CHECK(folder.read(name) == "1\n2\n");
    return outcome.err;
  };
  const std::string input = folder.path("./data.txt");
  CHECK_THAT(refusal("data.txt", "reduce " + input + " --save"), contains("--save would replace the input"));
  CHECK_THAT(refusal("data.txt", "reduce " + input + " --html"), contains("--html would replace the input"));
  CHECK_THAT(refusal("data.CSV", "reduce --save"), contains("--save writes .json, not .csv"));
  CHECK_THAT(refusal("r.json", "reduce --html"), contains("--html writes .html, not .json"));
  CHECK_THAT(refusal("both", "reduce --save " + folder.path("both") + " --html"), contains("a file each"));
}

TEST_CASE("the difference picture shows one wrong value in a large grid", "[compare]") {
  const Algorithm& heat = *testing::registry().algorithm("heat");
  const std::any input = heat.make_input({.size = "700x3", .options = {{"steps", "0"}}});
  const std::any right = heat.run_reference(input);
  auto wrong = std::any_cast<Heat::Output>(right);
  std::vector<float> values = wrong.grid.to_vector();
  values[700 + 350] += 2;
  wrong.grid = Array<float>(wrong.grid.shape(), values);

  const OutputPictures pictures = picture_outputs(heat, input, right, wrong).value_or(OutputPictures{});
  CHECK(pictures.differing_values == 1);
  CHECK(pictures.largest_difference == Approx(2));
  const testing::TemporaryFolder folder;
  const std::vector<float> pixels = read_array<float>(folder.write("d.png", pictures.difference)).to_vector();
  REQUIRE(pixels.size() == 234);
  CHECK(pixels[350 / 3] > 0);
  CHECK(std::ranges::count(pixels, 0.0F) == 233);
}

GPUDUEL_TEST("a saved comparison holds the code and the pictures", "[compare][gl]") {
  std::ignore = testing::backend("gl");
  const Results results = compare("heat --on gl,cuda-sim --size 8 --steps 2 --budget 0").results;
  const Comparison& comparison = results.comparisons.at(0);
  CHECK_THAT(results.sources.at(comparison.results.at(0).sources.at(0)), contains("#version 410"));
  CHECK(comparison.pictures.value_or(OutputPictures{}).cuda_variant == "cuda-sim/tuned");
}

GPUDUEL_TEST("a share of a GPU gives the same results as the whole", "[compare][cuda]") {
  Device& whole = testing::backend("cuda").device();
  std::shared_ptr<Device> part;
  try {
    part = whole.share(2);
  } catch (const Unsupported& refusal) {
    testing::skip(refusal.what());
  }
  CHECK(part->info().multiprocessors < whole.info().multiprocessors);
  const Backend held(testing::registry(), "cuda", part);
  for (const auto& algorithm : testing::registry().algorithms()) {
    INFO(algorithm->name);
    const std::any input = algorithm->make_input(algorithm->presets.quick);
    CHECK(Checker(*algorithm, input).check(held.run(algorithm->name, input)).ok());
  }
}

}  // namespace
}  // namespace gpuduel
