// What this folder's .cu files offer, once from each compilation. Catch2 is kept away from nvcc.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <gpuduel/workspace.hpp>

namespace gpuduel::cuda {

/// One thread's result on one line of a .cu file, as bits.
struct Observation {
  std::uint32_t line;
  std::uint32_t thread;
  std::uint64_t got;
  std::uint64_t expected;
};

/// Each takes a fresh workspace of its own backend.
struct RuntimeTrials {
  using Trial = void (*)(gpuduel::Workspace&);
  using Values = std::vector<int>;

  /// Launches `copy_values` from "from" to "to", then `fill<7, true>` and `sum_of<Sum<int>>` on "spare".
  Trial launch_three_kernels;
  Trial allocate;
  /// Asks cudaMalloc for a terabyte.
  Trial run_out_of_memory;
  /// On a GPU, this ends CUDA for the whole process.
  Trial write_to_null;
  Trial launch_too_many_threads;
  Trial launch_with_too_much_shared_memory;
  /// Fills all the shared memory that a block may have with ones, and adds them up.
  Index (*count_shared_words)(gpuduel::Workspace&, Index& expected);
  Values (*halve)(gpuduel::Workspace&, const Values&);
  /// Running sums of 1, 2, 3... by look-back, a block each. `steps` gets how many predecessors each one
  /// added.
  Values (*look_back)(gpuduel::Workspace&, int blocks, Values& steps);
  /// Uploads an array and downloads it, through pinned chunks of this size. `on_device` gets it by a plain
  /// copy.
  AnyArray (*pass_through_chunks)(gpuduel::Workspace&, const AnyArray&, Index chunk_bytes,
                                  AnyArray& on_device);
};

inline namespace on_gpu {
std::vector<Observation> observe_primitives(gpuduel::Workspace& workspace);
std::vector<Observation> observe_course_api(gpuduel::Workspace& workspace);
RuntimeTrials runtime_trials();
}  // namespace on_gpu

inline namespace on_simulator {
std::vector<Observation> observe_primitives(gpuduel::Workspace& workspace);
std::vector<Observation> observe_course_api(gpuduel::Workspace& workspace);
RuntimeTrials runtime_trials();
}  // namespace on_simulator

}  // namespace gpuduel::cuda
