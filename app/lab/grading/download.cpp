#include "lab/grading/download.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "core/words.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::lab {
namespace {

/// A folder at the top of the download, or a file there, which is listed with an empty path.
struct TopEntry {
  bool is_folder = false;
  Listing content;
};

using TopEntries = std::map<std::string, TopEntry>;

struct Owner {
  Student student;
  /// The student's own name for the entry. Empty for a folder that holds all their files.
  std::string file;
};

bool is_number(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, formats::is_digit);
}

std::string with_underscores(std::span<const std::string> words) {
  return fmt::format("{}", fmt::join(words, "_"));
}

Student numbered_student(const std::string& name, const std::string& id, bool is_late = false) {
  return {.name = name, .id = id, .is_late = is_late, .label = name + '_' + id};
}

/// NAME[_LATE]_ID_UPLOAD_FILE, where an anonymous one starts with [LATE_]anon and its ID has letters too. A
/// text or link that was handed in has no UPLOAD number.
std::optional<Owner> canvas_owner(const std::string& entry) {
  const std::vector<std::string> words = split(entry, '_');
  const bool is_anonymous = entry.starts_with("anon_") || entry.starts_with("LATE_anon_");
  for (std::size_t id = 1; id + 1 < words.size(); ++id) {
    const std::string& next = words[id + 1];
    const bool is_upload = is_number(next) && id + 2 < words.size();
    const bool is_id = is_number(words[id]) || (is_anonymous && words[id - 1] == "anon");
    if (!is_id || !(is_upload || next == "text.html" || next == "link.html")) continue;
    std::vector<std::string> name(words.begin(), words.begin() + id);
    if (id > 1 && name.back() == "late") name.back() = "LATE";  // As Canvas once wrote it.
    const bool is_late = std::erase(name, "LATE") > 0;
    return Owner{numbered_student(with_underscores(name), words[id], is_late),
                 with_underscores(std::span(words).subspan(id + (is_upload ? 2 : 1)))};
  }
  return {};
}

/// NAME_ID_assignsubmission_KIND[_] for a folder, with FILE after it where there are no folders. Those who
/// are in no group share a NAME with no ID.
std::optional<Owner> moodle_owner(const std::string& entry) {
  const std::vector<std::string> words = split(entry, '_');
  const std::size_t mark = std::ranges::find(words, "assignsubmission") - words.begin();
  if (mark == 0 || mark + 1 >= words.size()) return {};
  const bool has_id = mark > 1 && is_number(words[mark - 1]);
  const std::string name = with_underscores(std::span(words).first(has_id ? mark - 1 : mark));
  return Owner{numbered_student(name, has_id ? words[mark - 1] : ""),
               with_underscores(std::span(words).subspan(mark + 2))};
}

std::optional<Owner> system_owner(const std::string& entry) {
  if (entry.starts_with("._")) return {};  // What macOS keeps beside a file.
  const std::optional<Owner> owner = moodle_owner(entry);
  return owner ? owner : canvas_owner(entry);
}

/// A folder's name alone may look like Canvas's by chance, as NAME_2025_01_lab does.
bool is_from_a_system(const TopEntries& entries) {
  return std::ranges::any_of(entries, [](const auto& entry) {
    return (entry.second.is_folder ? moodle_owner(entry.first) : system_owner(entry.first)).has_value();
  });
}

std::optional<Owner> owner_of(const std::string& entry, bool is_folder, bool has_system_names) {
  if (has_system_names) {
    if (std::optional<Owner> owner = system_owner(entry)) return owner;
  }
  if (entry.starts_with('.') || entry == "__MACOSX") return {};
  if (is_folder) return Owner{{.name = entry, .label = entry}};
  // Beside a system's files, a zip is most likely the download itself.
  if (has_system_names || !is_zip(entry)) return {};
  const std::string name = fs::path(entry).stem();
  return Owner{{.name = name, .label = name}, entry};
}

TopEntries entries_of_folder(const fs::path& folder, const fs::path& out) {
  TopEntries entries;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::error_code absent;
    if (fs::equivalent(entry, out, absent)) continue;
    TopEntry& top = entries[entry.path().filename()];
    if (entry.is_directory(absent)) top = {true, list_folder(entry)};
    if (entry.is_regular_file(absent)) top.content.files = {listed_file(entry, {})};
  }
  if (error) throw InputError("cannot read " + folder.string() + ": " + error.message());
  return entries;
}

TopEntries by_first_name(const Listing& listing) {
  TopEntries entries;
  for (ListedFile file : listing.files) {
    const fs::path first = *file.path.begin();
    TopEntry& top = entries[first];
    top.is_folder = file.path != first;
    file.path = top.is_folder ? file.path.lexically_relative(first) : fs::path();
    top.content.files.push_back(std::move(file));
  }
  return entries;
}

TopEntries entries_of_zip(const fs::path& zip) {
  TopEntries entries = by_first_name(list_zip(listed_file(zip, zip)));
  if (entries.size() != 1 || !entries.begin()->second.is_folder) return entries;
  // Zipping a whole folder puts it all one level down.
  const auto& [name, only] = *entries.begin();
  TopEntries below = by_first_name(only.content);
  if (!moodle_owner(name) && (name == zip.stem() || is_from_a_system(below))) return below;
  return entries;
}

}  // namespace

std::vector<HandIn> read_download(const fs::path& path, const fs::path& out, app::Console& console) {
  const bool is_folder = fs::is_directory(path);
  if (!is_folder && !(is_zip(path) && fs::is_regular_file(path)))
    throw InputError(path.string() + " is not a folder or a zip");
  TopEntries entries = is_folder ? entries_of_folder(path, out) : entries_of_zip(path);

  const bool has_system_names = is_from_a_system(entries);
  std::map<std::string, HandIn> by_label;
  for (auto& [name, entry] : entries) {
    const std::optional<Owner> owner = owner_of(name, entry.is_folder, has_system_names);
    if (!owner) {
      console.note(fmt::format("'{}' is no student's, and is not graded", name));
      continue;
    }
    HandIn& hand_in = by_label[owner->student.label];
    if (hand_in.student.id.empty()) hand_in.student = owner->student;
    hand_in.files.add(std::move(entry.content), owner->file);
  }
  if (by_label.empty())
    throw InputError(path.string() +
                     " must be a download from Canvas or Moodle, or hold a folder or a zip for each student");
  std::vector<HandIn> hand_ins;
  hand_ins.reserve(by_label.size());
  for (auto& [label, hand_in] : by_label) hand_ins.push_back(std::move(hand_in));
  return hand_ins;
}

}  // namespace gpuduel::lab
