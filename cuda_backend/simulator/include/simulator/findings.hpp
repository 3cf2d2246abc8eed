// What the simulator finds in instrumented kernels, and how to ask for it. Kernels do not include this.
//
// Compile each CUDA file with the simulator's usual flags and then `instrumentation_flags`. Link in a second
// command without them, or the compiler adds ThreadSanitizer's library: gpuduel_simulator has the hooks.
// Lines are looked up with binutils' addr2line, so a module must stay loaded and on disk until then.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine.hpp"

namespace gpuduel::simulator {

/// A source line, with the file as the compiler knew it. Line 0 is an unknown place.
struct SourceLine {
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

struct Fault {
  FaultKind kind = FaultKind::launch;
  SourceLine where;
  /// Names the kernel, the threads and the array, and for a race both accesses.
  std::string message;
};

/// Something that works on a GPU, but is worth knowing.
struct Note {
  SourceLine where;
  std::string message;
};

/// A request is one load or store by the active lanes of a warp.
struct Traffic {
  std::uint64_t requests = 0;
  /// Sectors of 32 bytes in global memory, and wavefronts in shared memory.
  std::uint64_t transfers = 0;
  /// The fewest transfers that could carry the same bytes.
  std::uint64_t ideal_transfers = 0;
};

struct Counts {
  Traffic global_loads;
  Traffic global_stores;
  Traffic shared_loads;
  Traffic shared_stores;
  /// One for each thread that does one.
  std::uint64_t atomics = 0;
  /// Those of them that are not in shared memory.
  std::uint64_t global_atomics = 0;
  /// One for each block that passes one.
  std::uint64_t barriers = 0;
  /// How often a warp made a request or began a stretch of code with no branch in it, and the sum of the
  /// lanes that took part.
  std::uint64_t warp_steps = 0;
  std::uint64_t lane_steps = 0;

  double active_lanes() const;
  /// The wavefronts beyond the ideal.
  std::uint64_t bank_conflicts() const;
  bool has_accesses() const;
  Counts& operator+=(const Counts& more);
};

struct LineCounts {
  SourceLine where;
  Counts counts;
};

struct LaunchCounts {
  std::string kernel;
  std::uint64_t blocks = 0;
  unsigned threads_per_block = 0;
  /// Static and dynamic, for one block.
  std::uint64_t shared_bytes = 0;
  /// The share of a multiprocessor's warps that threads and shared memory allow, from 0 to 1.
  double occupancy = 0;
  Counts counts;
  std::vector<LineCounts> lines;
};

struct Findings {
  /// One for each faulty line, in the order in which they were found.
  std::vector<Fault> faults;
  std::vector<Note> notes;
  /// In launch order. Empty unless counting.
  std::vector<LaunchCounts> launches;
};

struct Watching {
  /// Without it, only the faults that end a launch in a plain run are recorded.
  bool checks = true;
  bool counts = false;
  /// Without it, kernels may use the host's memory and the host the device's, as Thrust's host back end does.
  bool separate_memories = true;
};

/// For the whole process. Call it before allocating the device memory that is to be checked.
/// A fault is recorded and not printed. Only one that cannot be passed also fails its launch.
void start_watching(Watching what);
void stop_watching();

/// What was found since the last call. A line that was reported before may be reported again.
Findings take_findings();

/// From now on, writes the findings to `path` as JSON after each launch with a new fault, at `exit`, and at a
/// crash, which becomes a fault if a kernel was running. The process still ends as it would have.
void keep_report(const std::string& path);

enum class Compiler { gcc, clang };

/// These include the optimisation level and the debug information. Code for `counts` can be checked too.
std::vector<std::string> instrumentation_flags(Compiler compiler, Watching what);

/// Such as "out-of-bounds".
std::string_view name_of(FaultKind kind);

/// {"format": 1, "faults": [...], "notes": [...], "launches": [...]}; see docs/checking.md.
std::string to_json(const Findings& findings);
/// Throws InputError for anything that `to_json` did not write.
Findings findings_from_json(std::string_view json);

/// The faults and then the notes, each with its source line if the file can be read. Empty if there are none.
std::string describe_faults(const Findings& findings);
/// A table for each kernel, summed over its launches, with what would be ideal and what the words mean.
std::string describe_counts(const std::vector<LaunchCounts>& launches);

}  // namespace gpuduel::simulator
