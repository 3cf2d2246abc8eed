// What every printer needs to know of results, beyond the public `analyse`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Equal for the same work. It leaves out the arguments, which also name the device and may spell one size
/// in two ways. It refers to `workload`.
inline auto work_key(const Workload& workload) {
  return std::tie(workload.algorithm, workload.size, workload.shapes, workload.type, workload.options,
                  workload.pattern, workload.seed, workload.files, workload.columns);
}

/// The variant's run on an equal share of the GPU, if it had one and was right.
const Timing* held_timing(const Result& result);

/// Whether the variant differs or failed, on the whole GPU or on an equal share of it.
bool is_faulty(const Result& result);
bool has_fault(const Comparison& comparison);

/// Without the reference, whose agreeing with itself shows nothing.
struct Tally {
  int identical = 0;
  int within_bound = 0;
  int consistent = 0;
  /// Different or failed.
  int wrong = 0;
  int skipped = 0;

  int passed() const { return identical + within_bound + consistent; }
  void add(const Results& results);
};

/// The first median over the second. Nothing unless both passed.
std::optional<double> time_ratio(const Result* slower, const Result* faster);

inline bool have_one_uuid(const DeviceInfo& first, const DeviceInfo& second) {
  return !first.uuid.empty() && first.uuid == second.uuid;
}

/// Whether both backends took part, and on the same physical GPU. Only then may their times be divided.
bool are_on_one_gpu(const Results& results, std::string_view first, std::string_view second);

/// Why GL's times are not divided by CUDA's. Empty if they are, or if one of the two was not asked for.
std::string why_no_speed_up(const Results& results);

/// How many multiprocessors fragment shaders reach, by the ceilings. Nothing if GL and CUDA have the same
/// hardware, or cannot be compared. CUDA is not yet held in what it returns.
std::optional<EqualShare> find_unequal_share(const Results& results);

/// For the algorithms on graphs and sparse matrices.
std::optional<double> edges_per_second(const Result& result);

/// The time that the work takes at the ceilings: that of its bytes or of its operations, whichever is longer.
double floor_ms(const Work& work, const Ceilings& ceilings);

}  // namespace gpuduel
