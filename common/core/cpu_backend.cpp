#include "core/cpu_backend.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <functional>
#include <numeric>
#include <thread>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/device.hpp>
#include <gpuduel/reference.hpp>

#include "core/count_and_noun.hpp"

namespace gpuduel {
namespace {

std::string processor_name() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

/// Plain threaded loops, like the references whose ceilings they measure.
class HostProbes {
 public:
  static constexpr Index count = Index{1} << 24;
  static constexpr Index scattered = count / 16;
  static constexpr Index chains = 32;
  static constexpr Index turns = Index{1} << 21;

  void read(Index begin, Index end) { sink_ += std::reduce(from_.data() + begin, from_.data() + end); }
  void copy(Index begin, Index end) {
    std::copy(from_.data() + begin, from_.data() + end, to_.data() + begin);
  }

  void scatter(Index begin, Index end) {
    for (Index i = begin; i < end; ++i) to_[i * 2654435761 % count] = from_[i];
  }

  void arithmetic(Index begin, Index end) {
    std::array<float, chains> values{};
    std::iota(values.begin(), values.end(), static_cast<float>(from_[0]));
    for (Index turn = begin; turn < end; ++turn) {
      for (float& value : values) value = value * 0.999F + 0.5F;
    }
    sink_ += static_cast<std::uint32_t>(std::reduce(values.begin(), values.end()));
  }

 private:
  std::vector<std::uint32_t> from_ = std::vector<std::uint32_t>(count, 1);
  std::vector<std::uint32_t> to_ = std::vector<std::uint32_t>(count);
  std::atomic<std::uint32_t> sink_;
};

Probe host_probe(void (HostProbes::*loop)(Index, Index), Index turns, Index amount_per_turn) {
  return {.amount = static_cast<double>(turns * amount_per_turn),
          .run = [=, probes = std::make_shared<HostProbes>()] {
            parallel_for(turns, 64, std::bind_front(loop, probes.get()));
          }};
}

class HostWorkspace final : public Workspace {
 public:
  void finish() override {}
};

class Host final : public Device {
 public:
  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Workspace> make_workspace() override { return std::make_unique<HostWorkspace>(); }

  std::optional<double> time(const std::function<void()>& work) override {
    work();
    return {};
  }

  std::optional<Probe> make_probe(Ceiling ceiling, Workspace& /*workspace*/) override {
    switch (ceiling) {
      case Ceiling::read: return host_probe(&HostProbes::read, HostProbes::count, 4);
      case Ceiling::copy: return host_probe(&HostProbes::copy, HostProbes::count, 8);
      case Ceiling::scatter: return host_probe(&HostProbes::scatter, HostProbes::scattered, 1);
      case Ceiling::arithmetic: break;
    }
    return host_probe(&HostProbes::arithmetic, HostProbes::turns, 2 * HostProbes::chains);
  }

 private:
  DeviceInfo info_{.name = fmt::format("{}, {}", processor_name(),
                                       count_and_noun(std::thread::hardware_concurrency(), "thread"))};
};

class ReferenceJob final : public AnyJob {
 public:
  explicit ReferenceJob(std::shared_ptr<const Algorithm> algorithm) : algorithm_(std::move(algorithm)) {}

  void upload_any(const std::any& input) override { input_ = input; }
  void compute() override { output_ = algorithm_->run_reference(input_); }
  std::any download_any() override { return output_; }

 private:
  std::shared_ptr<const Algorithm> algorithm_;
  std::any input_;
  std::any output_;
};

}  // namespace

BackendInfo cpu_backend() {
  return {.name = "cpu", .summary = "the reference: plain loops", .open = [](const OpenOptions&) {
            return std::make_shared<Host>();
          }};
}

Variant reference_variant(const std::shared_ptr<const Algorithm>& algorithm) {
  return {{.name = "reference", .idea = "plain loops that define the result"},
          algorithm->name,
          "cpu",
          [algorithm](Workspace&, const std::any&) { return std::make_unique<ReferenceJob>(algorithm); }};
}

}  // namespace gpuduel
