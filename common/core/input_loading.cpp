#include "core/input_loading.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/file_loader.hpp"
#include "core/replay.hpp"

namespace gpuduel {
namespace {

void require_consistent(const Algorithm& algorithm, const InputRequest& request) {
  if (!request.files.empty() && (request.size || request.pattern)) {
    throw InputError("--size and --pattern make an input, so they do not go with a file");
  }
  if (request.files.empty() && (!request.columns.empty() || request.skip_missing)) {
    throw InputError("--columns and --skip-missing need a file");
  }
  if (request.header && request.files.empty() && request.named_files.empty())
    throw InputError("--header and --no-header need a file");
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
  if (field.get_matrix) {
    const SparseMatrix matrix = field.get_matrix(input);
    if (matrix.rows() == matrix.columns()) return std::to_string(matrix.rows());
    return fmt::format("{}x{}", matrix.columns(), matrix.rows());
  }
  const AnyArray array = field.get(input);
  if (field.form == Form::channels) return fmt::format("{}x{}", array.shape()[1], array.rows());
  if (field.form == Form::grid) return fmt::format("{}x{}", array.columns(), array.rows());
  return std::to_string(field.form == Form::table ? array.rows() : array.size());
}

}  // namespace

void require_valid_request(const Algorithm& algorithm, const InputRequest& request, const Case& preset) {
  require_consistent(algorithm, request);
  const std::any options =
      algorithm.input_with(request.files.empty() ? case_of(algorithm, request, preset).options
                                                 : options_with_seed(algorithm, request));
  if (algorithm.validate_options) algorithm.validate_options(options);
  std::ignore = shapes_of(algorithm, request, preset);
}

std::any shapes_of(const Algorithm& algorithm, const InputRequest& request, const Case& preset) {
  require_consistent(algorithm, request);
  if (!request.files.empty() || !request.named_files.empty()) return {};
  return algorithm.make_shapes(case_of(algorithm, request, preset));
}

Workload workload_of(const Algorithm& algorithm, const std::any& input) {
  const InputField& first = algorithm.inputs.front();
  Workload workload{.algorithm = algorithm.name,
                    .size = size_text(algorithm, input),
                    .type = first.type.value_or(first.get(input).type()),
                    .options = algorithm.settings_of(input),
                    .work = algorithm.work(input),
                    .truth = algorithm.truth};
  for (const InputField& field : algorithm.inputs) workload.shapes.push_back(field.get(input).shape());
  return workload;
}

LoadedInput load_input(const Algorithm& algorithm, const InputRequest& request, const Case& preset,
                       const NoteHandler& on_note) {
  require_valid_request(algorithm, request, preset);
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
  if (request.header) workload.arguments.emplace_back(*request.header ? "--header" : "--no-header");
  return {.input = std::move(input), .workload = std::move(workload), .column_names = loader.column_names()};
}

std::any input_for_arrays(const Algorithm& algorithm, const InputRequest& request) {
  if (!request.files.empty()) throw InputError("give the inputs as arrays or as files, not some of each");
  if (request.size || request.pattern)
    throw InputError("--size and --pattern make an input, so they do not go with an array");
  require_consistent(algorithm, request);
  std::any input = algorithm.input_with(options_with_seed(algorithm, request));
  FileLoader(algorithm, request).load_named_files(input);
  return input;
}

void require_apart_from_inputs(std::string_view option, const std::string& path,
                               const InputRequest& request) {
  std::vector<std::string> files = request.files;
  for (const auto& named : request.named_files) files.push_back(named.second);
  for (const std::string& file : files) {
    if (std::error_code absent; std::filesystem::equivalent(file == "-" ? "/dev/stdin" : file, path, absent))
      throw InputError(fmt::format("{} would replace the input {}", option, file == "-" ? path : file));
  }
}

}  // namespace gpuduel
