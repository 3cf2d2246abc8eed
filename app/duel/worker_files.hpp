// How the program and its duel-worker talk: through files in a scratch folder. The worker's command line is
// that folder, and then the program's own.
#pragma once

#include <array>
#include <cstdint>

namespace gpuduel::app::duel {

inline constexpr const char* worker_program = "libexec/gpuduel/duel-worker";

// What is meant for the program's standard streams. The worker's own are left to the user's code.
inline constexpr const char* results_file = "results";
inline constexpr const char* notes_file = "notes";

/// The exit code as text, once the worker has come to its end.
inline constexpr const char* exit_code_file = "exit-code";

/// The simulator's findings, in which a crash inside a kernel has its line.
inline constexpr const char* findings_file = "findings";

/// An Activity, which the worker keeps mapped, so that it outlasts a crash.
inline constexpr const char* activity_file = "activity";

struct Activity {
  /// Such as "the kernel wave in wave.cu". Empty while none of the user's code runs.
  std::array<char, 256> code;
  std::int64_t step;
  /// Not 0 if the worker gave up after waiting so many seconds.
  double waited_seconds;
};

}  // namespace gpuduel::app::duel
