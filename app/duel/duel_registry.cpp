#include "duel/duel_registry.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "cuda_backend/runtime/backend.hpp"
#include "cuda_backend/simulator/include/simulator/textures.hpp"
#include "duel/activity.hpp"
#include "duel/shader/shader_pass.hpp"
#include "results/wording.hpp"
#include "user_code/compiler.hpp"

namespace gpuduel::app::duel {
namespace {

using Input = DuelContract::Input;
using Output = DuelContract::Output;

class DuelJob final : public Job<DuelContract> {
 public:
  DuelJob(std::unique_ptr<Side> side, const Duel& duel, Index steps,
          std::function<void(const State&)> on_output)
      : side_(std::move(side)),
        duel_(duel),
        steps_(steps),
        later_step_(duel.moments_of(1)),
        on_output_(std::move(on_output)) {}
  ~DuelJob() override { end_activity(); }

  void upload(const Input& input) override { side_->upload(input.fields); }

  void compute() override {
    side_->restart();
    for (const Moment& moment : duel_.moments_of(0)) side_->run(moment);
    for (Index step = 1; step < steps_; ++step) {
      for (const Moment& moment : later_step_) side_->run({step, moment.pass, moment.repetition});
    }
  }

  Output download() override {
    State state(duel_.fields.size());
    for (const int field : duel_.results) state[field] = side_->download(field);
    on_output_(state);
    return {state};
  }

 private:
  std::unique_ptr<Side> side_;
  const Duel& duel_;
  Index steps_;
  std::vector<Moment> later_step_;
  std::function<void(const State&)> on_output_;
};

InputField input_field(const Field& field, int place) {
  return {
      {.form = Form::channels},
      field.name,
      ElementType::f32,
      [place](const std::any& input) -> AnyArray { return std::any_cast<const Input&>(input).fields[place]; },
      [place](std::any& input, const AnyArray& array) {
        std::any_cast<Input&>(input).fields[place] = array.as<float>();
      }};
}

OutputField output_field(const Field& field, int place) {
  return {{}, field.name, [place](const std::any& output) -> std::optional<AnyArray> {
            return std::any_cast<const Output&>(output).fields[place];
          }};
}

/// Every sampled field is read once, every result is written once, and every value of every pass is computed.
Work least_work(const Duel& duel, Index steps) {
  const auto values_of = [&](int field) { return static_cast<double>(duel.fields[field].start.size()); };
  const auto bytes_of = [&](int field) {
    return values_of(field) * (4 >> static_cast<int>(duel.fields[field].format.precision));
  };
  std::set<int> sampled;
  for (const Pass& pass : duel.passes) {
    for (const ShaderSampler& sampler : pass.shader.samplers) sampled.insert(pass.inputs.at(sampler.name));
  }
  Work work;
  for (const int field : sampled) work.bytes_read += bytes_of(field);
  for (const int field : duel.results) {
    work.bytes_written += bytes_of(field);
    work.operations += values_of(field) * static_cast<double>(duel.writes_to(field, steps));
  }
  return work;
}

Output saved_truth_of(const Duel& duel) {
  Output output{State(duel.fields.size())};
  for (const int field : duel.results) output.fields[field] = *duel.fields[field].saved_truth;
  return output;
}

std::shared_ptr<Device> open_gpu([[maybe_unused]] const OpenOptions& options) {
#if GPUDUEL_HAS_CUDA
  std::shared_ptr<Device> device = cuda::on_gpu::open_gpu(options);
  std::ignore = user_code::nvcc();
  return device;
#else
  throw DeviceError("gpuduel was built without CUDA");
#endif
}

}  // namespace

std::string variant_id(const std::string& backend) {
  return backend + (backend == "gl" ? "/shader" : "/kernel");
}

DuelRegistry::DuelRegistry(const Duel& duel, bool resync) : duel_(duel), resync_(resync) {
  for (const Pass& pass : duel.passes) {
    sources_.insert(pass.shader.sources.begin(), pass.shader.sources.end());
    if (pass.kernel) sources_[pass.kernel->file] = pass.kernel->text;
  }
}

Registry DuelRegistry::registry(const std::string& kernel_backend) {
  Registry all;
  all.add(algorithm(kernel_backend));
  all.add_sources(sources_);
  for (const std::string backend : {"gl", "cuda", "cuda-sim"}) {
    all.add(BackendInfo{.name = backend, .open = [this, backend](const OpenOptions& options) {
                          return open(backend, options);
                        }});
    if (backend == "gl" || duel_.has_kernels()) all.add(variant_on(backend));
  }
  return all;
}

Algorithm DuelRegistry::algorithm(const std::string& kernel_backend) {
  gpuduel::Description description{
      .summary = "your own shaders and kernels",
      .size_help = "Is set in the TOML file",
      .options = {option("steps", &Input::steps, "How many steps")},
      .patterns = {"as-given"},
      .presets = {.quick = {.size = name_of(duel_.fields[duel_.results.front()].size)}}};
  for (int field = 0; field < std::ssize(duel_.fields); ++field)
    description.inputs.push_back(input_field(duel_.fields[field], field));
  for (const int field : duel_.results)
    description.outputs.push_back(output_field(duel_.fields[field], field));

  BehaviourOf<DuelContract> behaviour{
      .generate =
          [this, size = description.presets.quick.size](Input& input, const Recipe& recipe) {
            if (recipe.size != parse_size(size))
              throw InputError("--size: the TOML file sets the sizes of its fields");
            input.fields = duel_.start();
          },
      .work = [this](const Input& input) { return least_work(duel_, input.steps); },
      .size_text = [size = description.presets.quick.size](const Input&) { return size; },
      .validate_options =
          [](const Input& input) {
            if (input.steps < 1) throw InputError("--steps: it must be 1 or more");
          },
      .agreement = [this, kernel_backend](
                       const Input&, const Output& expected,
                       const Output& got) { return judge(expected.fields, got.fields, kernel_backend); }};
  if (duel_.has_saved_truth()) {
    behaviour.reference = [this](const Input&) { return saved_truth_of(duel_); };
  } else {
    description.truth = variant_id(duel_.kernel_is_truth ? kernel_backend : "gl");
  }
  Algorithm algorithm = define<DuelContract>(std::move(description), behaviour);
  algorithm.name = duel_.name;
  algorithm.default_input = input();
  return algorithm;
}

Variant DuelRegistry::variant_on(const std::string& backend) {
  const bool is_gl = backend == "gl";
  VariantInfo info{.name = is_gl ? "shader" : "kernel"};
  std::vector<std::string> names;
  for (const Pass& pass : duel_.passes) {
    add_once(names, is_gl ? pass.shader.request.fragment.filename().string() : pass.kernel->name);
    add_once(info.sources, is_gl ? pass.shader.request.fragment.string() : pass.kernel->file);
    if (is_gl && !pass.shader.request.vertex.empty()) add_once(info.sources, pass.shader.request.vertex);
  }
  info.idea = joined(names);
  return {
      std::move(info), duel_.name, backend, [this, backend](Workspace& workspace, const std::any& shapes) {
        return std::make_unique<DuelJob>(make_side(backend, workspace, duel_), duel_,
                                         std::any_cast<const Input&>(shapes).steps,
                                         [this, backend](const State& state) { outputs_[backend] = state; });
      }};
}

Verdict DuelRegistry::judge(const State& expected, const State& got, const std::string& kernel_backend) {
  Verdict verdict{.rule = Rule::within_bound};
  if (resync_) {
    const Replay resynced = replay_on(kernel_backend, true);
    return resynced.difference ? resynced.difference->values.verdict() : verdict;
  }
  for (const int field : duel_.results) {
    const FieldPair pair(duel_.fields[field], expected[field], got[field],
                         duel_.writes_to(field, duel_.steps));
    if (!pair.agrees()) return pair.verdict();
    if (verdict.caveat.empty()) verdict.caveat = pair.verdict().caveat;
  }
  return verdict;
}

std::shared_ptr<Device> DuelRegistry::open(const std::string& backend, const OpenOptions& options) {
  if (devices_.contains(backend)) return devices_.at(backend);
  std::shared_ptr<Device> device = open_anew(backend, options);
  if (backend != "gl") {
    const Device::Scope scope(*device);
    kernels_.try_emplace(backend, duel_, device->info());
  }
  return devices_[backend] = std::move(device);
}

std::shared_ptr<Device> DuelRegistry::open_anew(const std::string& backend, const OpenOptions& options) {
  if (backend == "gl") return shader_backend().open(options);
  if (backend == "cuda") return open_gpu(options);
  simulator::use_exact_filter_weights(gl::has_exact_filter_weights(*open("gl", options)));
  return cuda::on_simulator::open_simulator(options);
}

std::unique_ptr<Side> DuelRegistry::make_side(const std::string& backend, Workspace& workspace,
                                              const Duel& duel) {
  if (backend == "gl") return make_shader_side(workspace, duel);
#if GPUDUEL_HAS_CUDA
  if (backend == "cuda") return on_gpu::make_kernel_side(workspace, duel, kernels_.at(backend));
#endif
  return on_simulator::make_kernel_side(workspace, duel, kernels_.at(backend));
}

SteppedSide DuelRegistry::stepped(const std::string& backend, const Duel& duel) {
  return {devices_.at(backend), [&](Workspace& workspace) { return make_side(backend, workspace, duel); }};
}

Replay DuelRegistry::replay_on(const std::string& kernel_backend, bool resync) {
  if (resync && resynced_) return *resynced_;
  SteppedSide shaders = stepped("gl", duel_);
  SteppedSide kernels = stepped(kernel_backend, duel_);
  Replay found = duel_.kernel_is_truth ? replay(duel_, kernels, shaders, resync)
                                       : replay(duel_, shaders, kernels, resync);
  if (resync) resynced_ = found;
  return found;
}

const State* DuelRegistry::output_of(const std::string& backend) const {
  const auto found = outputs_.find(backend);
  return found == outputs_.end() ? nullptr : &found->second;
}

}  // namespace gpuduel::app::duel
