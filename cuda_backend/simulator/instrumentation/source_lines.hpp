#pragma once

#include <map>
#include <vector>

#include "observer.hpp"
#include "simulator/findings.hpp"

namespace gpuduel::simulator {

/// The return addresses on this stack, innermost first, and starting with `innermost` if that is given.
std::vector<CodeAddress> call_stack(CodeAddress innermost);

/// Finds the source lines of code addresses, with addr2line.
class SourceLines {
 public:
  /// Looks up those that are new, with one process for each program or library that they lie in.
  void look_up(const std::vector<CodeAddress>& addresses);

  /// Whether the address, which has been looked up, is in the user's code or was inlined into it.
  bool is_in_user_code(CodeAddress address) const;

  /// The innermost line that is the user's; failing that, the innermost that is known.
  SourceLine line_of(const std::vector<CodeAddress>& stack) const;

 private:
  /// For each address, its line and then those of the calls that it was inlined at.
  std::map<CodeAddress, std::vector<SourceLine>> lines_;
};

}  // namespace gpuduel::simulator
