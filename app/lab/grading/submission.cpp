#include "lab/grading/submission.hpp"

#include <algorithm>

namespace gpuduel::lab {
namespace {

constexpr int most_depth = 4;
constexpr std::uintmax_t most_bytes = 1 << 20;

/// Plain files by depth, each level in the order of their paths.
std::vector<std::vector<fs::path>> files_by_depth(const fs::path& root) {
  std::vector<std::vector<fs::path>> levels;
  for (std::vector<fs::path> folders{root}; !folders.empty() && std::ssize(levels) < most_depth;) {
    std::vector<fs::path>& files = levels.emplace_back();
    for (const fs::path& folder : std::exchange(folders, {})) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.is_symlink() || entry.path().filename().string().starts_with('.')) continue;
        if (entry.is_regular_file()) files.push_back(entry);
        // A student's copy of the lab has the starters, under the same names.
        if (entry.is_directory() && !fs::exists(entry.path() / "lab.json")) folders.push_back(entry);
      }
    }
    std::ranges::sort(files);
  }
  return levels;
}

/// Returns a remark, or nothing.
std::string take(const std::string& name, const fs::path& root,
                 const std::vector<std::vector<fs::path>>& levels, Files& work) {
  std::string similar;
  for (const std::vector<fs::path>& level : levels) {
    std::vector<fs::path> found;
    for (const fs::path& file : level) {
      if (file.filename() == name) found.push_back(file);
      if (file.extension() == fs::path(name).extension() && similar.size() < 200)
        similar += (similar.empty() ? " Files like it: " : ", ") + file.lexically_relative(root).string();
    }
    if (found.empty()) continue;
    if (found.size() > 1) return name + " is in several folders, so none was taken.\n";
    if (fs::file_size(found[0]) > most_bytes) return name + " is larger than 1 MB, so it was not taken.\n";
    work[name] = read_file(found[0]);
    return "";
  }
  return "No file is called " + name + "." + similar + '\n';
}

}  // namespace

Submission collect(const Lab& lab, const fs::path& folder) {
  Submission submission;
  const std::vector<std::vector<fs::path>> levels = files_by_depth(folder);
  for (const std::string& name : lab.student_files)
    submission.remarks += take(name, folder, levels, submission.work);
  return submission;
}

}  // namespace gpuduel::lab
