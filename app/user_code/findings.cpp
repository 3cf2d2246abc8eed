#include "user_code/findings.hpp"

#include <gpuduel/error.hpp>

namespace gpuduel::user_code {
namespace {

template <class Placed>
void move_to(const fs::path& folder, std::vector<Placed>& items) {
  for (Placed& item : items) item.where.file = folder / item.where.file;
}

std::string without_folder(std::string text, const fs::path& folder) {
  const std::string prefix = folder / "";
  for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;) text.erase(at, prefix.size());
  return text;
}

}  // namespace

std::string describe_faults(simulator::Findings findings, const fs::path& folder) {
  move_to(folder, findings.faults);
  move_to(folder, findings.notes);
  return without_folder(simulator::describe_faults(findings), folder);
}

std::string describe_counts(std::vector<simulator::LaunchCounts> launches, const fs::path& folder) {
  for (simulator::LaunchCounts& launch : launches) move_to(folder, launch.lines);
  return without_folder(simulator::describe_counts(launches), folder);
}

simulator::Findings read_report(const fs::path& path) {
  try {
    return simulator::findings_from_json(read_file(path));
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace gpuduel::user_code
