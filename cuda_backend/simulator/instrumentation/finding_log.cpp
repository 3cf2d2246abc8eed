#include "instrumentation/finding_log.hpp"

#include <algorithm>
#include <utility>

#include "findings/wording.hpp"

namespace gpuduel::simulator {
namespace {

/// Without a line, only its words tell one finding from another.
template <class Finding>
auto find_like(std::vector<Finding>& findings, const SourceLine& where, const std::string& message) {
  return std::ranges::find_if(findings, [&](const Finding& earlier) {
    return earlier.where == where && (where.line > 0 || earlier.message == message);
  });
}

}  // namespace

void FindingLog::add(Entry entry) {
  const auto is_same = [&](const Entry& earlier) {
    return earlier.kind == entry.kind && earlier.stack == entry.stack &&
           (!entry.stack.empty() || earlier.message == entry.message);
  };
  if (std::ranges::none_of(entries_, is_same)) entries_.push_back(std::move(entry));
}

Findings FindingLog::resolve(SourceLines& lines) const {
  std::vector<CodeAddress> wanted;
  for (const Entry& entry : entries_) {
    if (!entry.stack.empty()) wanted.push_back(entry.stack.front());
    if (entry.other != nullptr) wanted.push_back(entry.other);
  }
  lines.look_up(wanted);
  for (const Entry& entry : entries_) {
    if (!entry.stack.empty() && !lines.is_in_user_code(entry.stack.front()))
      wanted.insert(wanted.end(), entry.stack.begin(), entry.stack.end());
  }
  lines.look_up(wanted);

  Findings findings;
  for (const Entry& entry : entries_) {
    const SourceLine where = lines.line_of(entry.stack);
    std::string message = entry.message;
    if (entry.other != nullptr) message += short_place(lines.line_of({entry.other})) + entry.ending;
    if (!entry.kind) {
      if (find_like(findings.notes, where, message) == findings.notes.end())
        findings.notes.push_back({where, message});
    } else if (const auto earlier = find_like(findings.faults, where, message);
               earlier == findings.faults.end()) {
      findings.faults.push_back({*entry.kind, where, message});
    } else if (*entry.kind < earlier->kind) {
      *earlier = {*entry.kind, where, message};
    }
  }
  std::erase_if(findings.notes, [&](const Note& note) {
    return find_like(findings.faults, note.where, note.message) != findings.faults.end();
  });
  return findings;
}

}  // namespace gpuduel::simulator
