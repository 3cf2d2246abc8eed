#include "core/input_loading.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/replay.hpp"
#include "formats/arrays/loaded_array.hpp"
#include "formats/source.hpp"

namespace gpuduel {
namespace {

AnyArray column_of(const AnyArray& table, Index column) {
  return with_element_type(table.type(), [&]<class T>(T) {
    const Array<T> cells = table.as<T>();
    std::vector<T> values(table.rows());
    for (Index row = 0; row < table.rows(); ++row) values[row] = cells(row, column);
    return AnyArray({table.rows()}, std::move(values));
  });
}

/// Reads files into an input, and remembers enough to name the line of a bad row.
class FileLoader {
 public:
  FileLoader(const Algorithm& algorithm, const InputRequest& request)
      : algorithm_(algorithm), request_(request) {}

  /// Held back, so that a bad file gets its one line of error and nothing else.
  const std::vector<std::string>& notes() const { return notes_; }

  void load_main_files(std::any& input) {
    std::vector<const InputField*> fields;
    std::vector<std::string> names;
    for (const InputField& field : algorithm_.inputs) {
      if (!field.option_help.empty()) continue;
      fields.push_back(&field);
      names.push_back(field.name);
    }
    const bool all_lists =
        std::ranges::all_of(fields, [](const InputField* field) { return field->form == Form::list; });
    if (request_.files.size() == fields.size()) {
      for (std::size_t i = 0; i < fields.size(); ++i)
        load(input, *fields[i], request_.files[i], request_.columns);
    } else if (request_.files.size() == 1 && all_lists) {
      load_columns(input, fields);
    } else {
      throw InputError(fmt::format("{} takes {} file{} ({}), not {}", algorithm_.name, fields.size(),
                                   fields.size() == 1 ? "" : "s", fmt::join(names, ", "),
                                   request_.files.size()));
    }
  }

  void load_named_files(std::any& input) {
    for (const auto& [name, path] : request_.named_files) {
      load(input, *std::ranges::find(algorithm_.inputs, name, &InputField::name), path, {});
    }
  }

  void validate(const std::any& input) const {
    try {
      algorithm_.require_valid(input);
    } catch (const RowError& error) {
      const auto origin = origins_.find(error.input());
      if (origin == origins_.end()) throw;
      const auto& [path, lines] = origin->second;
      const std::optional<Index> line = lines.line_of(error.row());
      throw InputError(fmt::format("{}, {} {}: {}", formats::name_of_file(path), line ? "line" : "row",
                                   line.value_or(error.row()), error.problem()));
    }
  }

 private:
  LoadedArray read(const InputField& field, Form form, const std::string& path,
                   const std::vector<std::string>& columns) {
    LoadedArray loaded =
        load_array(path, {.form = form,
                          .columns = columns,
                          .skip_missing = request_.skip_missing,
                          .type = field.type ? field.type : request_.type,
                          .on_note = [&](const std::string& note) { notes_.push_back(note); }});
    if (field.columns != 0 && loaded.array.size() > 0 && loaded.array.columns() != field.columns) {
      throw InputError(fmt::format("{}: {} needs {} numeric columns, not {}; --columns chooses them",
                                   formats::name_of_file(path), algorithm_.name, field.columns,
                                   loaded.array.columns()));
    }
    return loaded;
  }

  void load(std::any& input, const InputField& field, const std::string& path,
            const std::vector<std::string>& columns) {
    LoadedArray loaded = read(field, field.form, path, columns);
    if (field.form == Form::table && columns.empty()) note_columns(path, loaded, field.name);
    field.set(input, loaded.array);
    origins_[field.name] = {path, std::move(loaded.lines)};
  }

  /// One table stands for several lists.
  void load_columns(std::any& input, const std::vector<const InputField*>& fields) {
    InputField together = *fields.front();
    together.columns = std::ssize(fields);
    const LoadedArray table = read(together, Form::table, request_.files.front(), request_.columns);
    std::vector<std::string> names;
    for (Index column = 0; column < together.columns; ++column) {
      names.push_back(fields[column]->name);
      fields[column]->set(input, column_of(table.array, column));
      origins_[fields[column]->name] = {request_.files.front(), table.lines};
    }
    if (request_.columns.empty())
      note_columns(request_.files.front(), table, fmt::format("{}", fmt::join(names, ", ")));
  }

  /// Columns are taken in the file's order, whatever their names, so a wrong or swapped one must show.
  void note_columns(const std::string& path, const LoadedArray& table, const std::string& use) {
    if (table.column_labels.empty()) return;
    notes_.push_back(fmt::format("{}: read {} as {}", formats::name_of_file(path), table.column_labels, use));
  }

  const Algorithm& algorithm_;
  const InputRequest& request_;
  std::vector<std::string> notes_;
  std::map<std::string, std::pair<std::string, formats::RowLines>> origins_;
};

void require_consistent(const Algorithm& algorithm, const InputRequest& request) {
  if (!request.files.empty() && (request.size || request.pattern)) {
    throw InputError("--size and --pattern make an input, so they do not go with a file");
  }
  if (request.files.empty() && (!request.columns.empty() || request.skip_missing)) {
    throw InputError("--columns and --skip-missing need a file");
  }
  if (std::ranges::count(request.files, "-") > 1)
    throw InputError("standard input can be only one of the files");
  const std::optional<ElementType> only = algorithm.inputs.front().type;
  if (request.type && only && request.type != only && request.type != ElementType::f32) {
    throw InputError(fmt::format("{} does not take --type {}", algorithm.name, name_of(*request.type)));
  }
}

/// `--seed` also sets an algorithm's own option of that name.
Settings options_with_seed(const Algorithm& algorithm, const InputRequest& request) {
  Settings options = request.options;
  if (request.seed &&
      std::ranges::find(algorithm.options, "seed", &Option::name) != algorithm.options.end()) {
    options["seed"] = std::to_string(*request.seed);
  }
  return options;
}

Case case_of(const Algorithm& algorithm, const InputRequest& request, const Case& preset) {
  Settings options = request.options;
  options.insert(preset.options.begin(), preset.options.end());
  return {.size = request.size.value_or(preset.size),
          .pattern =
              request.pattern.value_or(preset.pattern.empty() ? algorithm.patterns.front() : preset.pattern),
          .type = algorithm.takes_types() ? request.type.value_or(preset.type) : ElementType::f32,
          .options = std::move(options),
          .seed = request.seed.value_or(preset.seed)};
}

std::vector<std::string> file_arguments(const Algorithm& algorithm, const InputRequest& request) {
  Settings options = options_with_seed(algorithm, request);
  if (!request.columns.empty()) options["columns"] = fmt::format("{}", fmt::join(request.columns, ","));
  if (request.skip_missing) options["skip-missing"] = "true";
  if (request.type) options["type"] = name_of(*request.type);
  std::vector<std::string> words = request.files;
  std::ranges::copy(arguments_of(options), std::back_inserter(words));
  return words;
}

std::string size_text(const Algorithm& algorithm, const std::any& input) {
  if (algorithm.size_text) return algorithm.size_text(input);
  const InputField& field = algorithm.inputs.front();
  const AnyArray array = field.get(input);
  if (field.form == Form::grid) return fmt::format("{}x{}", array.columns(), array.rows());
  return std::to_string(field.form == Form::table ? array.rows() : array.size());
}

}  // namespace

void require_valid_request(const Algorithm& algorithm, const InputRequest& request, const Case& preset) {
  require_consistent(algorithm, request);
  std::ignore = algorithm.input_with(options_with_seed(algorithm, request));
  std::ignore = shapes_of(algorithm, request, preset);
}

std::any shapes_of(const Algorithm& algorithm, const InputRequest& request, const Case& preset) {
  require_consistent(algorithm, request);
  if (!request.files.empty() || !request.named_files.empty()) return {};
  return algorithm.make_shapes(case_of(algorithm, request, preset));
}

Workload workload_of(const Algorithm& algorithm, const std::any& input) {
  Workload workload{.algorithm = algorithm.name,
                    .size = size_text(algorithm, input),
                    .type = algorithm.inputs.front().get(input).type(),
                    .options = algorithm.settings_of(input),
                    .work = algorithm.work(input)};
  for (const InputField& field : algorithm.inputs) workload.shapes.push_back(field.get(input).shape());
  return workload;
}

LoadedInput load_input(const Algorithm& algorithm, const InputRequest& request, const Case& preset,
                       const NoteHandler& on_note) {
  require_consistent(algorithm, request);
  const bool is_generated = request.files.empty();
  const Case generated = case_of(algorithm, request, preset);
  std::any input = is_generated ? algorithm.make_input(generated)
                                : algorithm.input_with(options_with_seed(algorithm, request));
  FileLoader loader(algorithm, request);
  if (!is_generated) loader.load_main_files(input);
  loader.load_named_files(input);
  loader.validate(input);
  if (!is_generated && !request.type && algorithm.validate_guessed_type)
    algorithm.validate_guessed_type(input);
  if (on_note) std::ranges::for_each(loader.notes(), on_note);

  Workload workload = workload_of(algorithm, input);
  if (is_generated) {
    workload.pattern = generated.pattern;
    workload.seed = generated.seed;
    workload.arguments = arguments_of(algorithm, generated);
  } else {
    workload.files = request.files;
    workload.columns = request.columns;
    workload.arguments = file_arguments(algorithm, request);
  }
  std::ranges::copy(arguments_of(request.named_files), std::back_inserter(workload.arguments));
  return {.input = std::move(input), .workload = std::move(workload)};
}

void require_apart_from_inputs(std::string_view option, const std::string& path,
                               const InputRequest& request) {
  std::vector<std::string> files = request.files;
  for (const auto& named : request.named_files) files.push_back(named.second);
  for (const std::string& file : files) {
    if (std::error_code absent; std::filesystem::equivalent(file, path, absent))
      throw InputError(fmt::format("{} would replace the input {}", option, file));
  }
}

}  // namespace gpuduel
