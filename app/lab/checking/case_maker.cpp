#include "lab/checking/case_maker.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>

#include "sparse/matrix.hpp"
#include "user_code/compiler.hpp"

namespace gpuduel::lab {
namespace {

/// For compiling problem.cpp, and for each test's run of it. They only stop an accident.
constexpr user_code::Limits problem_limits{.seconds = 60, .megabytes = 4096};

std::vector<double> values_of(const AnyArray& array) {
  return with_element_type(array.type(), [&]<class T>(T) {
    const Array<T> values = array.as<T>();
    return std::vector<double>(values.begin(), values.end());
  });
}

Table table_of(const AnyArray& array) {
  return {static_cast<int>(array.rows()), static_cast<int>(array.columns()), values_of(array)};
}

AnyArray as_whole_numbers(const AnyArray& array, double factor) {
  return with_element_type(array.type(), [&]<class T>(T) {
    std::vector<T> values = array.as<T>().to_vector();
    if constexpr (std::is_floating_point_v<T>) {
      for (T& value : values) value = static_cast<T>(std::floor(value * factor));
    }
    return AnyArray(array.shape(), std::move(values));
  });
}

void read_into(std::any& input, const InputField& field, const fs::path& file, ElementType type) {
  if (field.set_matrix) {
    field.set_matrix(input, read_sparse_matrix(file));
  } else {
    field.set(input, read_array(file, {.form = field.form, .type = field.type.value_or(type)}));
  }
}

void make_whole(std::any& input, const InputField& field, double factor) {
  if (field.get_matrix) {
    const SparseMatrix matrix = field.get_matrix(input);
    field.set_matrix(input,
                     sparse::with_values(matrix, as_whole_numbers(matrix.values(), factor).as<float>()));
  } else {
    field.set(input, as_whole_numbers(field.get(input), factor));
  }
}

Example example_of(const Algorithm& algorithm, std::string size, const std::any& input) {
  algorithm.require_valid(input);
  Example example{
      .size = std::move(size), .options = algorithm.settings_of(input), .algorithms_input = input};
  example.options.erase("seed");  // Grading keeps it secret.
  for (const InputField& field : algorithm.inputs) {
    if (field.get_matrix) {
      const SparseMatrix matrix = field.get_matrix(input);
      example.inputs[field.name + ".starts"] = table_of(matrix.starts());
      example.inputs[field.name + ".indices"] = table_of(matrix.indices());
      example.inputs[field.name + ".values"] = table_of(matrix.values());
    } else {
      example.inputs[field.name] = table_of(field.get(input));
    }
  }
  const std::any expected = algorithm.run_reference(input);
  for (const OutputField& field : algorithm.outputs) {
    if (const std::optional<AnyArray> array = field.get(expected))
      example.outputs.push_back(
          {field.name, {array->shape(), values_of(*array)}, field.y_upwards, field.diagnostic});
  }
  return example;
}

Example example_of(const Task& task, const Test& test, std::string size, Reply reply) {
  for (const std::string& output : task.outputs) {
    if (!reply.outputs.contains(output))
      throw InputError(fmt::format("the lab's {} expects no output '{}'", problem_file, output));
  }
  Example example{.size = std::move(size), .options = test.options, .inputs = std::move(reply.inputs)};
  for (auto& [name, table] : reply.outputs) {
    const Shape shape = table.columns == 1 ? Shape{table.rows} : Shape{table.rows, table.columns};
    example.outputs.push_back({name, {shape, std::move(table.values)}});
  }
  return example;
}

}  // namespace

MadeCases CaseMaker::try_to_make(const Task& task, const Test& test, const std::vector<std::string>& sizes,
                                 const std::vector<std::uint64_t>& seeds) {
  std::vector<Wanted> wanted;
  for (const std::string& size : sizes) {
    for (const std::uint64_t seed : seeds) wanted.push_back({size, seed});
  }
  return task.algorithm.empty() ? by_problem(task, test, wanted) : by_algorithm(task, test, wanted);
}

std::vector<TestCase> CaseMaker::make(const Task& task, const Test& test,
                                      const std::vector<std::string>& sizes,
                                      const std::vector<std::uint64_t>& seeds) {
  MadeCases made = try_to_make(task, test, sizes, seeds);
  for (const std::string& size : sizes) {
    if (made.refusals.contains(size)) throw InputError(made.refusals.at(size));
  }
  return std::move(made.cases);
}

MadeCases CaseMaker::by_algorithm(const Task& task, const Test& test,
                                  const std::vector<Wanted>& wanted) const {
  const Algorithm& algorithm = *registry_.algorithm(task.algorithm);
  MadeCases made;
  for (const auto& [size, seed] : wanted) {
    try {
      const Case recipe{
          .size = size, .pattern = test.pattern, .type = task.type, .options = test.options, .seed = seed};
      std::any input =
          test.inputs.empty() ? algorithm.make_input(recipe) : algorithm.input_with(test.options);
      for (const InputField& field : algorithm.inputs) {
        if (const auto file = test.inputs.find(field.name); file != test.inputs.end()) {
          read_into(input, field, lab_.folder / file->second, task.type);
        } else if (test.whole_numbers != 0) {
          make_whole(input, field, test.whole_numbers);
        }
      }
      made.cases.emplace_back(task, test, example_of(algorithm, size, input));
    } catch (const InputError& error) {
      made.refusals[size] = error.what();
    }
  }
  return made;
}

MadeCases CaseMaker::by_problem(const Task& task, const Test& test, const std::vector<Wanted>& wanted) {
  Request request{.task = task.name, .options = test.options, .pattern = test.pattern};
  for (const auto& [input, file] : test.inputs)
    request.inputs[input] =
        table_of(read_array(lab_.folder / file, {.form = Form::table, .type = task.type}));
  const ScratchFolder folder;
  for (int number = 0; number < std::ssize(wanted); ++number) {
    if (test.inputs.empty()) request.size = parse_size(wanted[number].size);
    request.seed = wanted[number].seed;
    send(folder.path(), number, request);
  }
  const user_code::Ending ending = user_code::run_child(
      {{installed(worker_program), "problem", compiled_problem()}, folder.path()}, problem_limits);
  if (!receive<OpenedDevice>(folder.path(), 0))
    throw DeviceError(fmt::format("the labs' worker {}: {}", ending.how, ending.printed));

  MadeCases made;
  for (int number = 0; number < std::ssize(wanted); ++number) {
    const std::string& size = wanted[number].size;
    std::optional<Reply> reply = receive<Reply>(folder.path(), number);
    if (reply && reply->problem.empty()) {
      made.cases.emplace_back(task, test, example_of(task, test, size, *std::move(reply)));
      continue;
    }
    made.refusals[size] =
        fmt::format("the lab's {}{}: {}", problem_file, size.empty() ? "" : ", at size " + size,
                    reply ? reply->problem : "it " + ending.how);
    if (!ending.printed.empty()) made.refusals[size] += "\nIt printed:\n" + ending.printed;
  }
  return made;
}

const fs::path& CaseMaker::compiled_problem() {
  if (!compiled_problem_.empty()) return compiled_problem_;
  // From the files that travel with the lab, so that it compiles here only if it does for students.
  Files sources = files_for_students(lab_);
  std::erase_if(sources,
                [](const auto& file) { return file.first != problem_file && !file.first.ends_with(".hpp"); });
  const ScratchFolder folder;
  write_folder(folder.path(), sources);
  const user_code::Library library = user_code::compile({.folder = folder.path(),
                                                         .sources = {problem_file},
                                                         .include_folders = {installed(kit) / "include"},
                                                         .options = {"-O1", "-Werror=return-type"},
                                                         .cache = cache_,
                                                         .limits = problem_limits});
  if (library.is_built()) return compiled_problem_ = library.path;
  if (library.messages.find(problem_file) == std::string::npos)
    throw DeviceError(user_code::cxx_compiler() + " does not work:\n" + library.messages);
  throw InputError(fmt::format("the lab's {} does not compile:\n{}", problem_file, library.messages));
}

}  // namespace gpuduel::lab
