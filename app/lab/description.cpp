#include "lab/description.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/contract.hpp>

#include "core/words.hpp"
#include "formats/text/json_field.hpp"
#include "lab/checking/counts.hpp"
#include "terminal/json_text.hpp"

namespace gpuduel::lab {
namespace {

using formats::JsonField;

constexpr int newest_format = 2;

/// A misspelt key would otherwise change a grade in silence.
void require_known_keys(const JsonField& object, const std::vector<std::string_view>& known) {
  for (const auto& [key, member] : object.members()) {
    if (std::ranges::find(known, key) == known.end())
      member.fail(fmt::format("is not known; the keys here are {}", fmt::join(known, ", ")));
  }
}

std::string read_name(const JsonField& field) {
  auto name = field.as<std::string>();
  if (!is_plain_name(name)) field.fail("must be made of letters, digits, '_', '-' and '.'");
  return name;
}

std::string read_name(const JsonField& field, std::set<std::string>& taken) {
  std::string name = read_name(field);
  if (!taken.insert(name).second) field.fail("is used twice");
  return name;
}

std::vector<JsonField> some_items(const JsonField& list) {
  std::vector<JsonField> items = list.items();
  if (items.empty()) list.fail("must not be empty");
  return items;
}

/// What a test may say for itself, or take from its task.
void read_kind_of_input(const JsonField& object, Test& test) {
  object.read_optional("pattern", test.pattern);
  object.read_optional("options", test.options);
  object.read_optional("whole_numbers", test.whole_numbers);
  object.read_optional("tolerance", test.tolerance);
  object.read_optional("relative_tolerance", test.relative_tolerance);
}

std::vector<Limit> read_limits(const JsonField& test) {
  std::vector<std::string_view> known = count_names();
  known.emplace_back("passes");
  std::vector<Limit> limits;
  for (const bool is_minimum : {false, true}) {
    const std::optional<JsonField> bounds = test.find(is_minimum ? "at_least" : "at_most");
    if (!bounds) continue;
    require_known_keys(*bounds, known);
    for (const auto& [count, bound] : bounds->members())
      limits.push_back({count, bound.as<double>(), is_minimum});
  }
  return limits;
}

Test read_test(const JsonField& object, Test test) {
  require_known_keys(object, {"name", "points", "sizes", "inputs", "pattern", "options", "whole_numbers",
                              "tolerance", "relative_tolerance", "at_most", "at_least", "hidden"});
  read_kind_of_input(object, test);
  object.read_optional("points", test.points);
  object.read_optional("hidden", test.is_hidden);
  test.limits = read_limits(object);
  if (const auto inputs = object.find("inputs")) {
    for (const auto& [input, file] : inputs->members()) test.inputs[input] = read_name(file);
  }
  if (!test.inputs.empty()) {
    if (object.find("sizes")) object.fail(R"(may have "sizes" or "inputs", but not both)");
    test.sizes = {""};
    return test;
  }
  for (const JsonField& size : some_items(object["sizes"])) {
    size.read(test.sizes.emplace_back());
    try {
      element_count(parse_size(test.sizes.back()));
    } catch (const InputError& error) {
      size.fail(fmt::format("is not a size: {}", error.what()));
    }
  }
  std::ranges::sort(test.sizes, {}, [](const std::string& size) { return element_count(parse_size(size)); });
  return test;
}

ElementType read_type(const JsonField& field) {
  for (const ElementType type : {ElementType::f32, ElementType::i32, ElementType::u32}) {
    if (field.as<std::string>() == name_of(type)) return type;
  }
  field.fail("must be f32, i32 or u32");
}

Task read_task(const JsonField& object, std::set<std::string>& task_names) {
  require_known_keys(object, {"name", "algorithm", "type", "outputs", "shown_as", "tests", "timed", "pattern",
                              "options", "whole_numbers", "tolerance", "relative_tolerance"});
  Test inherited;
  read_kind_of_input(object, inherited);
  Task task{.name = read_name(object["name"], task_names), .options = inherited.options};
  object.read_optional("algorithm", task.algorithm);
  if (const auto type = object.find("type")) task.type = read_type(*type);
  object.read_optional("outputs", task.outputs);
  object.read_optional("shown_as", task.shown_as);
  std::set<std::string> test_names;
  std::vector<Test> hidden;
  for (const JsonField& item : some_items(object["tests"])) {
    Test test = read_test(item, inherited);
    test.name = read_name(item["name"], test_names);
    (test.is_hidden ? hidden : task.tests).push_back(std::move(test));
  }
  if (task.tests.empty()) object["tests"].fail("must have one that is not hidden");
  // What students are told of their own tests must not depend on a hidden one that ran before.
  task.tests.insert(task.tests.end(), hidden.begin(), hidden.end());
  if (const auto timed = object.find("timed")) {
    task.timed = read_test(*timed, inherited);
    if (task.timed->is_hidden || !task.timed->limits.empty())
      timed->fail("earns no points, so it can neither be hidden nor have limits");
  }
  return task;
}

void require_drivers_for_limits(const Lab& lab, const Task& task) {
  for (const Test& test : task.tests) {
    for (const Limit& limit : test.limits) {
      if (const std::string driver = fmt::format("{}_driver.cpp", limit.side()); !lab.files.contains(driver))
        throw InputError(
            fmt::format("the test {} limits {}, but there is no {}", test.name, limit.count, driver));
    }
  }
}

void require_own_problem(const Lab& lab, const Task& task) {
  if (!lab.files.contains(problem_file))
    throw InputError(fmt::format(R"(it names no "algorithm", and there is no {})", problem_file));
  if (std::ranges::any_of(task.tests, [](const Test& test) { return test.whole_numbers != 0; }))
    throw InputError(fmt::format(R"("whole_numbers" needs an "algorithm"; round them in {})", problem_file));
}

void require_fitting(const Task& task, const Algorithm& algorithm) {
  std::vector<std::string> outputs = task.outputs;
  for (const auto& [output, word] : task.shown_as) outputs.push_back(output);
  for (const std::string& output : outputs) {
    if (std::ranges::find(algorithm.outputs, output, &OutputField::name) == algorithm.outputs.end())
      throw InputError(fmt::format("{} has no output '{}'", algorithm.name, output));
  }
  for (const Test& test : task.tests) {
    algorithm.input_with(test.options);
    for (const auto& [input, file] : test.inputs) {
      if (std::ranges::find(algorithm.inputs, input, &InputField::name) == algorithm.inputs.end())
        throw InputError(fmt::format("{} has no input '{}'", algorithm.name, input));
    }
    if (test.inputs.empty())
      algorithm.make_input(
          {.size = test.sizes[0], .pattern = test.pattern, .type = task.type, .options = test.options});
  }
}

bool ends_in(const fs::path& file, const std::vector<std::string>& endings) {
  return std::ranges::count(endings, file.extension().string()) > 0;
}

std::set<std::string> input_files(const Lab& lab, bool with_hidden_tests) {
  std::set<std::string> files;
  const auto add = [&](const Test& test) {
    if (test.is_hidden && !with_hidden_tests) return;
    for (const auto& [input, file] : test.inputs) files.insert(file);
  };
  for (const Task& task : lab.tasks) {
    std::ranges::for_each(task.tests, add);
    if (task.timed) add(*task.timed);
  }
  return files;
}

/// Only what the format names. An instructor's notes, drafts and submissions must not travel with the lab.
Files files_of(const Lab& lab, int format) {
  std::vector<fs::path> paths{"lab.json",      "README.md",       "hints.md",
                              "gl_driver.cpp", "cuda_driver.cpp", problem_file};
  for (const fs::directory_entry& entry : fs::directory_iterator(lab.folder)) {
    // Release 1.0 let a driver include any .cpp file.
    if (ends_in(entry, {".hpp", ".svg", ".png"}) || (format == 1 && ends_in(entry, {".cpp"})))
      paths.push_back(entry.path().filename());
  }
  for (const std::string& name : lab.student_files)
    paths.insert(paths.end(), {"starter/" + name, "solution/" + name});
  Files files;
  for (const fs::path& path : paths) {
    if (fs::is_regular_file(lab.folder / path)) files[path] = read_file(lab.folder / path);
  }
  for (const std::string& file : input_files(lab, true)) files[file] = read_file(lab.folder / file);
  return files;
}

/// The parts and tests that hints may be about, and whether each is hidden.
std::map<std::string, bool> subjects_of_hints(const Lab& lab) {
  std::map<std::string, bool> subjects;
  for (const Task& task : lab.tasks) {
    for (const std::string& part : {task.name + "/gl", task.name + "/cuda"}) {
      subjects[part] = false;
      for (const Test& test : task.tests) subjects[part + '/' + test.name] = test.is_hidden;
    }
  }
  return subjects;
}

/// Nothing for a line of hints.md that is no heading.
std::optional<std::string> subject_of(const std::string& line) {
  if (!line.starts_with("## ")) return {};
  return line.substr(3, line.find_first_of(" \r", 3) - 3);
}

/// A task or a test that is renamed would otherwise lose its hints in silence.
void require_known_subjects(const Lab& lab) {
  const std::map<std::string, bool> subjects = subjects_of_hints(lab);
  for (const std::string& line : split(lab.files.at("hints.md"), '\n')) {
    const std::string subject = subject_of(line).value_or("");
    if (subject.find('/') != std::string::npos && !subjects.contains(subject)) {
      throw InputError(fmt::format("{} has the heading '{}', but lab.json has no such task or test",
                                   (lab.folder / "hints.md").string(), subject));
    }
  }
}

std::string without_hints_for_hidden_tests(const Lab& lab) {
  std::map<std::string, bool> is_hidden = subjects_of_hints(lab);
  std::string kept;
  bool is_kept = true;
  for (const std::string& line : split(lab.files.at("hints.md"), '\n')) {
    if (const std::optional<std::string> subject = subject_of(line)) is_kept = !is_hidden[*subject];
    if (is_kept) kept += line + '\n';
  }
  return kept;
}

fs::path folder_of(const std::string& name) {
  if (fs::exists(fs::path(name) / "lab.json")) return name;
  if (name.find('/') != std::string::npos)
    throw InputError(name + " is not a lab's folder: it has no lab.json");
  std::vector<std::string> names;
  for (const fs::path& folder : stock_lab_folders()) {
    if (folder.filename() == name) return folder;
    names.push_back(folder.filename());
  }
  throw InputError(
      fmt::format("there is no lab '{}'; name a lab's folder, or one of {}", name, fmt::join(names, ", ")));
}

}  // namespace

bool Test::runs_on(std::string_view side) const {
  return limits.empty() || std::ranges::find(limits, side, &Limit::side) != limits.end();
}

Lab read_lab(const fs::path& folder) {
  const JsonField root = JsonField::parse(read_file(folder / "lab.json"), folder / "lab.json");
  const int format = root["format"].as<int>();
  if (format < 1 || format > newest_format)
    root["format"].fail(fmt::format("is {}, and this gpuduel reads formats 1 to {}", format, newest_format));
  require_known_keys(root, {"format", "name", "title", "files", "seconds", "megabytes", "tasks"});

  Lab lab{.name = read_name(root["name"]), .title = root["title"].as<std::string>(), .folder = folder};
  for (const auto& [key, limit] : {std::pair{"seconds", &lab.seconds}, {"megabytes", &lab.megabytes}}) {
    root.read_optional(key, *limit);
    if (*limit == 0) root[key].fail("must be at least 1");
  }
  std::set<std::string> names;
  for (const JsonField& item : some_items(root["files"])) {
    lab.student_files.push_back(read_name(item, names));
    const fs::path file = lab.student_files.back();
    if (!ends_in(file, {".frag", ".vert", ".glsl", ".cu", ".cuh"}))
      item.fail("must end in .frag, .vert, .glsl, .cu or .cuh");
    if (!fs::exists(folder / "starter" / file)) item.fail("is not in the folder starter/");
  }
  names.clear();
  for (const JsonField& item : some_items(root["tasks"])) lab.tasks.push_back(read_task(item, names));
  lab.files = files_of(lab, format);
  if (!lab.files.contains("gl_driver.cpp") && !lab.files.contains("cuda_driver.cpp"))
    throw InputError(folder.string() + " has neither a gl_driver.cpp nor a cuda_driver.cpp");
  if (format > 1 && lab.files.contains("hints.md")) require_known_subjects(lab);
  return lab;
}

Lab open_lab(const Registry& registry, const std::string& name) {
  Lab lab = read_lab(folder_of(name));
  for (const Task& task : lab.tasks) {
    try {
      require_drivers_for_limits(lab, task);
      if (task.algorithm.empty()) {
        require_own_problem(lab, task);
      } else {
        require_fitting(task, *registry.algorithm(task.algorithm));
      }
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}, task {}: {}", (lab.folder / "lab.json").string(), task.name, error.what()));
    }
  }
  return lab;
}

Files files_for_students(const Lab& lab) {
  Files files = lab.files;
  std::erase_if(files, [](const auto& file) { return file.first.starts_with("solution"); });
  if (std::ranges::none_of(lab.tasks, [](const Task& task) { return task.tests.back().is_hidden; }))
    return files;
  const std::set<std::string> shown = input_files(lab, false);
  for (const std::string& file : input_files(lab, true)) {
    if (!shown.contains(file)) files.erase(file);
  }
  if (files.contains("hints.md")) files["hints.md"] = without_hints_for_hidden_tests(lab);
  app::Json description = app::Json::parse(files.at("lab.json"));
  for (app::Json& task : description["tasks"]) {
    std::erase_if(task["tests"].get_ref<app::Json::array_t&>(),
                  [](const app::Json& test) { return test.contains("hidden") && test["hidden"] == true; });
  }
  files["lab.json"] = app::json_text(description) + '\n';
  return files;
}

// Names become parts of file names and of commands.
bool is_plain_name(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  return !name.empty() && name[0] != '.' && name[0] != '-' && std::ranges::all_of(name, is_plain);
}

std::vector<fs::path> stock_lab_folders() {
  // order.txt holds the order of teaching. Labs that it does not name follow, by name.
  const fs::path root = installed(stock_labs);
  const std::string order = '\n' + (fs::exists(root / "order.txt") ? read_file(root / "order.txt") : "");
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
    if (entry.is_directory() && fs::exists(entry.path() / "lab.json")) folders.push_back(entry);
  }
  std::ranges::sort(folders, {}, [&](const fs::path& folder) {
    return std::pair(order.find('\n' + folder.filename().string() + '\n'), folder.string());
  });
  return folders;
}

}  // namespace gpuduel::lab
