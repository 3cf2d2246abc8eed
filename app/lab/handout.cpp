#include "lab/handout.hpp"

#include <fnmatch.h>

#include <algorithm>

#include <gpuduel/contract.hpp>

#include "core/words.hpp"

namespace gpuduel::lab {
namespace {

/// Defaults included. Where two tasks have an option of one name, the first counts.
Settings options_of(const Registry& registry, const Lab& lab) {
  Settings options;
  for (const Task& task : lab.tasks) {
    if (task.algorithm.empty()) {
      options.insert(task.options.begin(), task.options.end());
      continue;
    }
    const Algorithm& algorithm = *registry.algorithm(task.algorithm);
    options.merge(algorithm.settings_of(algorithm.input_with(task.options)));
  }
  return options;
}

std::string_view without_trailing(std::string_view text, std::string_view letters) {
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

std::string replaced(std::string text, const std::string& old, const std::string& by) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += by.size())
    text.replace(at, old.size(), by);
  return text;
}

/// A line that ends in `{{if option=a|b}}`, perhaps in a comment, stays only for those values.
std::optional<std::string> apply_condition(const std::string& line, const Settings& options) {
  constexpr std::string_view opening = "{{if ";
  const std::size_t start = line.rfind(opening);
  if (start == std::string::npos) return line;
  const std::size_t first = start + opening.size();
  const std::vector<std::string> sides = split(line.substr(first, line.rfind("}}") - first), '=');
  if (sides.size() != 2 || !options.contains(sides[0]))
    throw InputError("this is not {{if OPTION=VALUE}} with an option that is set: " + line.substr(start));

  const auto matches = [&](const std::string& wanted) {
    return fnmatch(wanted.c_str(), options.at(sides[0]).c_str(), 0) == 0;
  };
  if (std::ranges::none_of(split(sides[1], '|'), matches)) return {};
  std::string_view kept = without_trailing(std::string_view(line).substr(0, start), " ");
  if (kept.ends_with("//")) kept = without_trailing(kept.substr(0, kept.size() - 2), " ");
  return std::string(kept);
}

std::string fill_in(const Lab& lab, const std::string& path, const Settings& options) {
  const auto found = lab.files.find(path);
  if (found == lab.files.end()) throw InputError((lab.folder / path).string() + " is missing");
  std::string filled;
  int number = 0;
  for (const std::string& line : split(without_trailing(found->second, "\n"), '\n')) {
    ++number;
    try {
      if (const std::optional<std::string> kept = apply_condition(line, options)) filled += *kept + '\n';
    } catch (const InputError& error) {
      throw InputError((lab.folder / path).string() + ":" + std::to_string(number) + ": " + error.what());
    }
  }
  for (const auto& [name, value] : options) {
    const std::string placeholder = "{{" + name + "}}";
    filled = replaced(filled, placeholder, replaced(value, ",", ", "));
  }
  return filled;
}

bool is_figure(const fs::path& path) {
  return !path.has_parent_path() && (path.extension() == ".svg" || path.extension() == ".png");
}

}  // namespace

Files stock_work(const Registry& registry, const Lab& lab, const std::string& folder) {
  const Settings options = options_of(registry, lab);
  Files work;
  for (const std::string& name : lab.student_files)
    work[name] = fill_in(lab, fs::path(folder) / name, options);
  return work;
}

Files student_folder(const Registry& registry, const Lab& lab, bool is_solved) {
  Files folder = stock_work(registry, lab, is_solved ? "solution" : "starter");
  Lab students = lab;
  students.files = files_for_students(lab);
  Files own_lab = students.files;
  for (const auto& [path, content] : own_lab) {
    if (is_figure(path)) folder[path] = content;
  }
  const Settings options = options_of(registry, lab);
  for (auto& [path, content] : own_lab) {
    if (path == "README.md" || path == "hints.md" || path.starts_with("starter/"))
      content = fill_in(students, path, options);
  }
  folder.insert(own_lab.extract("README.md"));
  folder.merge(moved_into(own_lab, lab_subfolder));
  return folder;
}

Files new_lab(const std::string& name) {
  Files files = read_folder(installed(kit) / "new-lab");
  if (is_plain_name(name))
    files["lab.json"] = replaced(files["lab.json"], R"("name": "my-lab")", R"("name": ")" + name + '"');
  return files;
}

void start_folder(const fs::path& folder, const Files& files) {
  Files absent;
  for (const auto& [name, content] : files) {
    const fs::path path = folder / name;
    std::error_code unreachable;
    if (!fs::exists(fs::symlink_status(path, unreachable))) {
      absent[name] = content;
    } else if (!fs::is_regular_file(path) || read_file(path) != content) {
      throw InputError(path.string() +
                       " is already there, and work is never overwritten; start in another folder");
    }
  }
  write_folder(folder, absent);
}

std::vector<std::string> hints_for(const Registry& registry, const Lab& lab, const std::string& part) {
  std::vector<std::string> hints;
  if (!lab.files.contains("hints.md")) return hints;
  bool is_in_part = false;
  for (const std::string& line : split(fill_in(lab, "hints.md", options_of(registry, lab)), '\n')) {
    if (line.starts_with("## ")) is_in_part = without_trailing(line, " \r") == "## " + part;
    if (!is_in_part) continue;
    const std::string next_number = std::to_string(hints.size() + 1) + ". ";
    if (line.starts_with(next_number)) hints.emplace_back();
    if (!hints.empty()) hints.back() += line + '\n';
  }
  for (std::string& hint : hints) hint = without_trailing(hint, "\n");
  return hints;
}

}  // namespace gpuduel::lab
