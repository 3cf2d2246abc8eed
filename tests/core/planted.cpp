#include "core/planted.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "compare/timing.hpp"

namespace gpuduel::planted {
namespace {

class Memory final : public DeviceArray {
 public:
  explicit Memory(const ArrayInfo& info) : DeviceArray(info), values(info.shape.front()) {}

  Index device_bytes() const override { return 4 * std::ssize(values); }
  AnyArray download() const override { return Array<float>(values); }
  void poison() override { std::ranges::fill(values, std::bit_cast<float>(poison_word)); }
  void copy_from(const DeviceArray& source) override { values = source.download().as<float>().to_vector(); }

  std::vector<float> values;
};

class PretendWorkspace final : public Workspace {
 public:
  std::shared_ptr<Memory> allocate(Index count, Role role) {
    require_preparing("allocate");
    auto memory = std::make_shared<Memory>(ArrayInfo{.name = "values", .shape = {count}, .role = role});
    track(memory);
    return memory;
  }

  void finish() override {}
};

class PretendGpu final : public Device {
 public:
  PretendGpu(const std::string& uuid, double timer_share)
      : info_{.name = "Pretend GPU", .kind = DeviceKind::gpu, .uuid = uuid}, timer_share_(timer_share) {}

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Workspace> make_workspace() override { return std::make_unique<PretendWorkspace>(); }
  std::optional<Probe> make_probe(Ceiling, Workspace&) override {
    return Probe{.amount = 1, .run = [] {}};
  }

  std::optional<double> time(const std::function<void()>& work) override {
    const Stopwatch stopwatch;
    work();
    return timer_share_ * stopwatch.milliseconds() + 1e-6;
  }

 private:
  DeviceInfo info_;
  double timer_share_;
};

class NegateJob final : public Job<Negate> {
 public:
  NegateJob(PretendWorkspace& gpu, const Input& shapes, std::string fault)
      : gpu_(gpu),
        fault_(std::move(fault)),
        from_(gpu.allocate(shapes.values.size(), Role::input)),
        to_(gpu.allocate(shapes.values.size(), Role::output)) {
    if (fault_ == "declines") throw Unsupported("it does not feel like it");
    if (fault_ == "peeks") std::ignore = shapes.values.values();
  }

  void upload(const Input& input) override {
    if (fault_ != "keeps-first-answer" || uploads_++ == 0) from_->values = input.values.to_vector();
  }

  void compute() override {
    if (fault_ == "throws") throw DeviceError("the card caught fire");
    if (fault_ == "allocates-late") gpu_.allocate(1, Role::scratch);
    std::vector<float>& to = to_->values;
    std::transform(from_->values.begin(), from_->values.end() - (fault_ == "skips-last" ? 1 : 0), to.begin(),
                   std::negate{});
    if (fault_ == "one-bit") to[to.size() / 2] = std::nextafter(to[to.size() / 2], 1.0F);
    if (fault_ == "gives-nan") to.front() = std::nanf("");
    if (fault_ == "spoils-input") from_->values = to;
  }

  Output download() override {
    return {to_->download().first(std::ssize(to_->values) - (fault_ == "too-short" ? 1 : 0)).as<float>()};
  }

 private:
  PretendWorkspace& gpu_;
  std::string fault_;
  std::shared_ptr<Memory> from_;
  std::shared_ptr<Memory> to_;
  int uploads_ = 0;
};

Variant variant_with(const char* backend, const char* fault) {
  return VariantMaker<PretendWorkspace>{backend}.prepared_by<Negate>(
      {.name = fault}, [fault](PretendWorkspace& gpu, const Negate::Input& shapes) {
        return std::make_unique<NegateJob>(gpu, shapes, fault);
      });
}

Negate::Output reference(const Negate::Input& input) {
  std::vector<float> values = input.values.to_vector();
  for (float& value : values) value = -value;
  return {std::move(values)};
}

}  // namespace

Algorithm Negate::contract() {
  return define<Negate>({.inputs = {input("values", &Input::values)},
                         .outputs = {output("values", &Output::values)},
                         .patterns = {"uniform"},
                         .presets = {.quick = {.size = "8"}, .full = {.size = "16"}},
                         .tests = {.sizes = {"1", "33"}}},
                        {.generate =
                             [](Input& input, const Recipe& recipe) {
                               input.values = generate_values(recipe, {recipe.length()}).as<float>();
                             },
                         .reference = reference,
                         .work = [](const Input&) { return Work{.operations = 100}; },
                         .check_part =
                             [](const Input& input, const Output& output) {
                               return compare_identical("values", reference(input).values.first(1),
                                                        output.values.first(1));
                             }});
}

std::shared_ptr<Device> pretend_gpu(const std::string& uuid, double timer_share) {
  return std::make_shared<PretendGpu>(uuid, timer_share);
}

Registry registry(const std::string& cuda_uuid) {
  Registry all;
  all.add(Negate::contract());
  all.add(BackendInfo{.name = "gl", .open = [](const OpenOptions&) { return pretend_gpu("one card"); }});
  all.add(BackendInfo{.name = "cuda", .open = [=](const OpenOptions&) { return pretend_gpu(cuda_uuid); }});
  all.add(BackendInfo{.name = "absent", .open = [](const OpenOptions&) -> std::shared_ptr<Device> {
                        throw DeviceError("buy a card");
                      }});
  all.add(variant_with("gl", "tuned"));
  all.add(variant_with("absent", "tuned"));
  for (const char* fault : {"tuned", "one-bit", "skips-last", "gives-nan", "keeps-first-answer",
                            "spoils-input", "too-short", "throws", "declines", "peeks", "allocates-late"}) {
    all.add(variant_with("cuda", fault));
  }
  return all;
}

}  // namespace gpuduel::planted
