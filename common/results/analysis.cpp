#include "results/analysis.hpp"

#include <algorithm>
#include <cmath>

#include "results/wording.hpp"

namespace gpuduel {
namespace {

bool has_status(const Result& result, Status status) {
  return result.status == status || (result.equal_share && result.equal_share->status == status);
}

/// The reference or the truth, whose agreeing with itself shows nothing.
bool is_the_standard(const Result& result, const Comparison& comparison) {
  return result.backend() == "cpu" || result.variant == comparison.workload.truth;
}

std::optional<Status> verdict_of(const Comparison& comparison) {
  for (const Status fault : {Status::differs, Status::failed}) {
    for (const Result& result : comparison.results) {
      if (has_status(result, fault)) return fault;
    }
  }
  std::optional<Status> of_gl_and_cuda;
  std::optional<Status> of_others;
  for (const Result& result : comparison.results) {
    const std::string backend = result.backend();
    if (is_the_standard(result, comparison) || &result != comparison.representative(backend)) continue;
    const bool is_gl_or_cuda = backend == "gl" || backend == "cuda" || backend == "cuda-sim";
    std::optional<Status>& loosest = is_gl_or_cuda ? of_gl_and_cuda : of_others;
    loosest = std::max(loosest, {result.status});
  }
  return of_gl_and_cuda ? of_gl_and_cuda : of_others;
}

std::optional<SpeedUp> speed_up_of(const Result* shader, const Result* kernel, const Results& results) {
  const std::optional<double> total = time_ratio(shader, kernel);
  if (!total) return {};
  if (!results.equal_share) {
    // Only the ceilings show that the two sides had the same hardware.
    const bool is_equal =
        results.find("gl")->ceilings && results.find("cuda")->ceilings && !find_unequal_share(results);
    return is_equal ? SpeedUp{*total, total, 1.0} : SpeedUp{*total};
  }
  const Timing* const held = held_timing(*kernel);
  if (held == nullptr || !(held->median > 0)) return SpeedUp{*total};
  return SpeedUp{*total, shader->compute.median / held->median, held->median / kernel->compute.median};
}

/// Such as "gl runs on the CPU". Empty for a backend on a GPU.
std::string why_not_on_a_gpu(const BackendRecord& record) {
  if (!record.device) return record.name + " has no device";
  if (record.device->kind == DeviceKind::gpu) return "";
  return record.name + (record.device->kind == DeviceKind::simulator ? " is simulated" : " runs on the CPU");
}

}  // namespace

Analysis analyse(const Comparison& comparison, const Results& results) {
  Analysis analysis{.verdict = verdict_of(comparison)};
  const Result* const shader = comparison.representative("gl");
  const Result* const kernel = comparison.representative("cuda");
  if (are_on_one_gpu(results, "peer", "cuda"))
    analysis.peer_over_cuda = time_ratio(comparison.representative("peer"), kernel);
  if (!are_on_one_gpu(results, "gl", "cuda")) return analysis;
  analysis.speed_up = speed_up_of(shader, kernel, results);
  if (analysis.speed_up && (shader->variant != "gl/tuned" || kernel->variant != "cuda/tuned"))
    analysis.stand_ins = shader->variant + " over " + kernel->variant;
  analysis.textbook_speed_up =
      speed_up_of(comparison.find("gl/textbook"), comparison.find("cuda/textbook"), results);
  return analysis;
}

const Timing* held_timing(const Result& result) {
  const bool is_right = result.passed() && result.equal_share && result.equal_share->status < Status::differs;
  return is_right ? &result.equal_share->compute : nullptr;
}

bool is_faulty(const Result& result) {
  return has_status(result, Status::differs) || has_status(result, Status::failed);
}

bool has_fault(const Comparison& comparison) { return std::ranges::any_of(comparison.results, is_faulty); }

void Tally::add(const Results& results) {
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      if (is_faulty(result)) {
        ++wrong;
      } else if (result.status == Status::skipped) {
        ++skipped;
      } else if (!is_the_standard(result, comparison)) {
        identical += result.status == Status::identical ? 1 : 0;
        within_bound += result.status == Status::within_bound ? 1 : 0;
        consistent += result.status == Status::consistent ? 1 : 0;
      }
    }
  }
}

std::optional<double> time_ratio(const Result* slower, const Result* faster) {
  if (slower == nullptr || faster == nullptr || !slower->passed() || !faster->passed()) return {};
  const bool are_timed = slower->compute.median > 0 && faster->compute.median > 0;
  if (!are_timed) return {};
  return slower->compute.median / faster->compute.median;
}

bool are_on_one_gpu(const Results& results, std::string_view first, std::string_view second) {
  const BackendRecord* const one = results.find(first);
  const BackendRecord* const other = results.find(second);
  for (const BackendRecord* record : {one, other}) {
    if (record == nullptr || !why_not_on_a_gpu(*record).empty()) return false;
  }
  return results.is_same_gpu_declared || have_one_uuid(*one->device, *other->device);
}

std::string why_no_speed_up(const Results& results) {
  const BackendRecord* const gl = results.find("gl");
  const BackendRecord* kernels = results.find("cuda");
  if ((kernels == nullptr || !kernels->device) && results.find("cuda-sim") != nullptr)
    kernels = results.find("cuda-sim");
  if (gl == nullptr || kernels == nullptr || are_on_one_gpu(results, "gl", "cuda")) return "";
  std::string reasons = joined({why_not_on_a_gpu(*gl), why_not_on_a_gpu(*kernels)}, " and ");
  if (!reasons.empty()) return reasons;
  return "gl and " + kernels->name +
         " are not on the same GPU, going by their UUIDs (if they are, as under WSL2, use --same-gpu)";
}

std::optional<EqualShare> find_unequal_share(const Results& results) {
  if (!are_on_one_gpu(results, "gl", "cuda")) return {};
  const BackendRecord& gl = *results.find("gl");
  const BackendRecord& cuda = *results.find("cuda");
  if (!gl.ceilings || !cuda.ceilings) return {};
  // Arithmetic scales with the multiprocessors, and both languages come close to its peak. Memory does
  // neither.
  const double reach = gl.ceilings->arithmetic / cuda.ceilings->arithmetic;
  const bool is_unequal = reach > 0 && reach < 0.5;
  if (!is_unequal) return {};
  // A shader falls a little short of the peak, so this rounds up, but for a margin of noise.
  const int all = cuda.device->multiprocessors;
  return EqualShare{.gl_multiprocessors = std::max(1, static_cast<int>(std::ceil(reach * all - 0.1))),
                    .all_multiprocessors = all};
}

std::optional<double> edges_per_second(const Result& result) {
  if (!result.edges || !result.ran() || result.compute.median <= 0) return {};
  return 1000 * *result.edges / result.compute.median;
}

double floor_ms(const Work& work, const Ceilings& ceilings) {
  // Reads and writes overlap, so these times do not add up. Writes and as many reads cannot beat a copy, the
  // reads cannot beat reading, and all bytes together cannot beat the better of the two.
  const double paired = std::min(work.bytes_read, work.bytes_written);
  const double moving =
      std::max({(work.bytes_written + paired) / ceilings.copy, work.bytes_read / ceilings.read,
                (work.bytes_read + work.bytes_written) / std::max(ceilings.read, ceilings.copy)});
  return 1000 * std::max(moving, work.operations / ceilings.arithmetic);
}

}  // namespace gpuduel
