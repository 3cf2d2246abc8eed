// Watches a job compute, through the observer that both runtimes have. No algorithm knows of it.
#pragma once

#include <any>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/backend.hpp>

namespace gpuduel::app {

/// A device array at one moment, in the order of its shape whatever its packing.
struct Snapshot {
  std::string name;
  AnyArray values;
  /// Its values when it was last read. With none, all are new.
  std::optional<AnyArray> before;

  bool is_new(Index index) const;
  bool has_changed() const;

  /// The C of an array of H × W × C values, with C up to 4. Otherwise 1.
  Index channels() const;

  /// The length of the last dimension, or W where there are channels. A list is folded into rows of
  /// `list_width`.
  Index width(Index list_width) const;
};

/// Whether this is what device memory holds until something writes it.
bool is_unwritten(const Scalar& value);

/// A draw, launch, fill or copy. Number 0 is the upload.
struct TracedPass {
  Index number = 0;
  std::string program;
  std::array<Index, 3> size{};
  std::vector<Snapshot> arrays;
};

/// The passes to record, counted from 1. The others run all the same.
struct PassRange {
  Index first = 1;
  Index last = 200;
};

/// Reads "FIRST..LAST".
void from_text(std::string_view text, PassRange& range);

struct TraceEnd {
  std::any output;
  Index pass_count = 0;
  /// Zero if none was. Recording ends before the range does once it has taken in too many values.
  Index last_recorded = 0;
};

using PassListener = std::function<void(const TracedPass&)>;

/// Takes a prepared job through its steps, and hands over each pass as soon as it is done.
TraceEnd trace(Run run, const std::any& input, PassRange range, const PassListener& listener);

}  // namespace gpuduel::app
