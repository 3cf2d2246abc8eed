// Numbers, labels and sentences that the terminal and the reports share.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Three significant digits, and never an exponent.
std::string three_digits(double number);

/// Leaves out the empty parts.
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Unless it is there already.
void add_once(std::vector<std::string>& list, const std::string& item);

/// All that makes a workload, but for its algorithm and size.
std::vector<std::string> settings_of(const Workload& workload);

/// Tells apart the workloads of one table.
class WorkloadLabels {
 public:
  void add(const Workload& workload);

  /// Its files, and those of its settings that some other workload of its algorithm lacks. It must have
  /// been added.
  std::string detail_of(const Workload& workload) const;

 private:
  struct Counts {
    std::size_t workloads = 0;
    std::map<std::string, std::size_t> with_setting;
  };
  std::map<std::string, Counts> by_algorithm_;
};

/// What follows from fragment shaders reaching only a part of the GPU. Empty if they reach all of it.
std::string hardware_sentences(const Results& results);

/// That the caches were warm, or the samples few. Otherwise empty.
std::string sampling_sentences(const Results& results);

/// Why there is no speed-up, or that there is one only on the user's word. Otherwise empty.
std::string same_gpu_sentence(const Results& results);

}  // namespace gpuduel
