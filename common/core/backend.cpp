#include <gpuduel/backend.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>

#include "core/capacity.hpp"
#include "sparse/matrix.hpp"

namespace gpuduel {
namespace {

/// Drivers, the simulator and a job's own host code all compute, and must not do so in the caller's mode.
struct Step {
  explicit Step(Device& device) : scope(device) {}

  FloatMode plain_ieee{Subnormals::keep};
  Device::Scope scope;
};

bool same_form(const Algorithm& algorithm, const std::any& first, const std::any& second) {
  const auto same_array = [&](const InputField& field) {
    if (field.get_matrix) return sparse::have_one_form(field.get_matrix(first), field.get_matrix(second));
    const AnyArray a = field.get(first);
    const AnyArray b = field.get(second);
    return a.type() == b.type() && a.shape() == b.shape();
  };
  return std::ranges::all_of(algorithm.inputs, same_array) &&
         algorithm.settings_of(first) == algorithm.settings_of(second);
}

std::shared_ptr<DeviceArray> find_array(const Workspace& workspace, std::string_view name, Role role) {
  for (const std::shared_ptr<DeviceArray>& array : workspace.arrays()) {
    if (array->info().name == name && array->info().role == role) return array;
  }
  throw Unsupported(fmt::format("this variant keeps no {} named '{}' on a device",
                                role == Role::input ? "input" : "output", name));
}

}  // namespace

Run::Run(std::shared_ptr<Device> device, std::shared_ptr<const Algorithm> algorithm, const Variant& variant,
         const std::any& input)
    : device_(std::move(device)),
      algorithm_(std::move(algorithm)),
      shapes_(algorithm_->without_values(input)) {
  algorithm_->require_valid(input);
  if (!variant.needs_device.empty() && device_->info().kind == DeviceKind::simulator) {
    throw Unsupported("needs a real GPU for " + variant.needs_device);
  }
  // Locals, so that after a failure they are freed inside the scope.
  const Step step(*device_);
  require_capacity(*algorithm_, input, device_->info());
  std::unique_ptr<Workspace> workspace = device_->make_workspace();
  std::unique_ptr<AnyJob> job;
  workspace->lay_out([&] { job = variant.prepare(*workspace, shapes_); });
  workspace->seal();
  workspace->finish();
  workspace_ = std::move(workspace);
  job_ = std::move(job);
}

Run::~Run() {
  if (!device_) return;
  try {
    const Step step(*device_);
    job_.reset();
    workspace_.reset();
  } catch (const DeviceError&) {
    // The context is lost and took the job's memory with it. Freeing it now would hit somebody else's.
    std::ignore = job_.release();
    std::ignore = workspace_.release();
  }
}

void Run::require_stage(Stage stage, std::string_view step) const {
  if (stage_ >= stage) return;
  throw std::logic_error(
      fmt::format("{} must follow {}", step, stage == Stage::uploaded ? "upload" : "compute"));
}

void Run::upload(const std::any& input) {
  if (!same_form(*algorithm_, shapes_, input)) {
    throw InputError("this job was prepared for other shapes, types or options");
  }
  algorithm_->require_valid(input);
  const Step step(*device_);
  stage_ = Stage::prepared;
  job_->upload_any(input);
  workspace_->finish();
  stage_ = Stage::uploaded;
}

void Run::compute() { timed_compute(); }

std::optional<double> Run::timed_compute() {
  require_stage(Stage::uploaded, "compute");
  const Step step(*device_);
  stage_ = Stage::uploaded;
  const std::optional<double> milliseconds = device_->time([&] { job_->compute(); });
  workspace_->finish();
  stage_ = Stage::computed;
  return milliseconds;
}

std::any Run::download() {
  require_stage(Stage::computed, "download");
  const Step step(*device_);
  std::any output = job_->download_any();
  workspace_->finish();
  return output;
}

void Run::feed(std::string_view output, std::string_view input) {
  require_stage(Stage::computed, "feed");
  const Step step(*device_);
  const auto from = find_array(*workspace_, output, Role::output);
  const auto to = find_array(*workspace_, input, Role::input);
  const ArrayInfo& source = from->info();
  const ArrayInfo& target = to->info();
  if (source.type != target.type || source.shape != target.shape || source.packing != target.packing) {
    throw Unsupported(fmt::format("the output '{}' is not laid out like the input '{}'", output, input));
  }
  stage_ = Stage::prepared;
  to->copy_from(*from);
  workspace_->finish();
  stage_ = Stage::computed;
}

void Run::poison() {
  const Step step(*device_);
  stage_ = std::min(stage_, Stage::uploaded);
  for (const std::shared_ptr<DeviceArray>& array : workspace_->arrays()) {
    if (array->info().role != Role::input) array->poison();
  }
  workspace_->finish();
}

Backend::Backend(Registry registry, std::string name, std::shared_ptr<Device> device)
    : registry_(std::make_shared<const Registry>(std::move(registry))),
      name_(std::move(name)),
      device_(std::move(device)) {}

Run Backend::prepare(std::string_view algorithm, const std::any& input, std::string_view variant) const {
  const std::string id = variant.empty() ? name_ : fmt::format("{}/{}", name_, variant);
  return {device_, registry_->algorithm(algorithm), registry_->variant(algorithm, id), input};
}

std::any Backend::run(std::string_view algorithm, const std::any& input, std::string_view variant) const {
  const Step step(*device_);
  Run run = prepare(algorithm, input, variant);
  run.upload(input);
  run.compute();
  return run.download();
}

}  // namespace gpuduel
