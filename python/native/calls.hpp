// What the module asks of the library. Nothing here knows Python, so all of it runs without the GIL.
#pragma once

#include <atomic>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <gpuduel/registry.hpp>
#include <gpuduel/verdict.hpp>

namespace gpuduel::python {

/// SciPy's CSR form, with arrays of any type.
struct SparseParts {
  Index columns = 0;
  AnyArray starts;
  AnyArray indices;
  AnyArray values;
};

using Value = std::variant<AnyArray, SparseParts>;
using NamedValues = std::vector<std::pair<std::string, Value>>;

/// One call's arguments, and what it has to tell besides its result.
struct Call {
  /// As on the command line, from the algorithm's name on.
  std::vector<std::string> words;
  std::map<std::string, Value> inputs;
  /// For `check`.
  std::map<std::string, Value> outputs;

  std::atomic<bool> is_cancelled = false;
  /// What the command would print on standard error.
  std::vector<std::string> notes;
  /// Lost digits, and reasons not to trust an output.
  std::vector<std::string> warnings;
};

const Registry& registry();

NamedValues make_input(Call& call);
NamedValues run(Call& call);
Verdict check(Call& call);

/// Gives the text of a result file.
std::string compare(Call& call);

/// The command's tables for a result file, and whether its exit code would be 0.
std::pair<std::string, bool> summarise(const std::string& path);

}  // namespace gpuduel::python
