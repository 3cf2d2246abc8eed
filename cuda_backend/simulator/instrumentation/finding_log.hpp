#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instrumentation/source_lines.hpp"

namespace gpuduel::simulator {

/// Faults and notes as they are found. Their lines are looked up later and together, which is much quicker.
class FindingLog {
 public:
  struct Entry {
    /// Nothing for a note.
    std::optional<FaultKind> kind;
    std::vector<CodeAddress> stack;
    std::string message;
    /// A race's other access. Its "file:line" goes between `message` and `ending`.
    CodeAddress other = nullptr;
    std::string ending;
  };

  /// Leaves out an entry of the same kind and stack as an earlier one.
  void add(Entry entry);

  std::size_t size() const { return entries_.size(); }
  void clear() { entries_.clear(); }

  /// The faults and notes, with at most one of either for each line.
  Findings resolve(SourceLines& lines) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace gpuduel::simulator
