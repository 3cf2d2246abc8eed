#include "calls.hpp"

#include <algorithm>
#include <mutex>
#include <sstream>

#include <fmt/format.h>

#include <gpuduel/gpuduel.hpp>
#include <gpuduel/reference.hpp>

#include "commands/compare.hpp"
#include "commands/input_request.hpp"
#include "commands/variant_choice.hpp"
#include "core/words.hpp"
#include "formats/arrays/decode.hpp"
#include "results/wording.hpp"
#include "terminal/comparison_text.hpp"
#include "terminal/summary_text.hpp"

namespace gpuduel::python {
namespace {

/// Not a std::exception, which a comparison would record as a variant's failure.
struct Cancelled {};

void stop_if_cancelled(const Call& call) {
  if (call.is_cancelled) throw Cancelled{};  // NOLINT(bugprone-std-exception-baseclass)
}

std::vector<std::string> command_of(const std::string& name, const Call& call) {
  std::vector<std::string> words{"gpuduel", name};
  words.insert(words.end(), call.words.begin(), call.words.end());
  return words;
}

/// Reads the words as the command `name` would. `declare` adds the options that are not about the input.
InputRequest parse(const std::string& name, const Call& call, app::Need algorithm,
                   const std::function<void(const app::Syntax&)>& declare = {}) {
  const app::Invocation invocation{registry(), command_of(name, call)};
  InputRequest request;
  const auto declare_all = [&](const app::Syntax& program) {
    const app::Syntax command = program.command(name, "", [](app::Console&) { return app::fine; });
    app::declare_input(command, invocation, request, algorithm);
    if (declare) declare(command);
  };
  std::ostringstream help;
  app::Console console(help, help, false);
  app::parse_and_run({.name = "gpuduel"}, {invocation.words.begin() + 1, invocation.words.end()}, declare_all,
                     console);
  if (!help.view().empty()) throw InputError(help.str());
  return request;
}

/// By the rules for an .npy file.
AnyArray converted(const AnyArray& array, const std::string& name, Form form, std::optional<ElementType> type,
                   std::vector<std::string>& remarks) {
  const FloatMode plain_ieee(Subnormals::keep);
  const ReadOptions options{
      .form = form, .type = type, .on_note = [&](const std::string& note) { remarks.push_back(note); }};
  return formats::as_wanted(array, formats::Source(name, options));
}

const AnyArray& dense(const std::string& name, const Value& value) {
  if (const auto* const array = std::get_if<AnyArray>(&value)) return *array;
  throw InputError(name + " is an array, not a sparse matrix");
}

void set_input(std::any& input, const InputField& field, const InputRequest& request, Call& call) {
  const Value& value = call.inputs.at(field.name);
  const auto* const parts = std::get_if<SparseParts>(&value);
  if (parts == nullptr || !field.set_matrix) {
    field.set(input, converted(dense(field.name, value), field.name, field.form,
                               field.type ? field.type : request.type, call.warnings));
    return;
  }
  const auto list_of = [&]<class T>(T, const AnyArray& part) {
    return Array<T>(converted(part, field.name, Form::list, element_type_of<T>, call.warnings));
  };
  field.set_matrix(input, {parts->columns, list_of(std::int32_t{}, parts->starts),
                           list_of(std::int32_t{}, parts->indices), list_of(float{}, parts->values)});
}

/// From the call's arrays, or else from files or a generator. An optional input may come either way.
std::any input_of(const Algorithm& algorithm, const InputRequest& request, Call& call) {
  const auto is_given = [&](const InputField& field) { return call.inputs.contains(field.name); };
  const bool is_in_memory = std::ranges::any_of(algorithm.inputs, [&](const InputField& field) {
    return field.option_help.empty() && is_given(field);
  });
  const auto on_note = [&](const std::string& note) { call.notes.push_back(note); };
  std::any input =
      is_in_memory ? input_for_arrays(algorithm, request)
                   : load_input(algorithm, request, {.size = algorithm.presets.quick.size}, on_note).input;
  if (call.inputs.empty()) return input;

  for (const InputField& field : algorithm.inputs) {
    if (is_given(field)) {
      set_input(input, field, request, call);
    } else if (is_in_memory && field.option_help.empty()) {
      throw InputError(fmt::format("{} also needs {}", algorithm.name, field.name));
    }
  }
  algorithm.require_valid(input);
  if (is_in_memory && !request.type && algorithm.validate_guessed_type)
    algorithm.validate_guessed_type(input);
  return input;
}

/// Opening a GPU takes far longer than most runs, so devices stay open.
class OpenDevices {
 public:
  Backend get(const std::string& name, const OpenOptions& options) {
    // An interrupted reference keeps its device's lock until it ends.
    if (name == "cpu") return registry().open(name, options);
    const std::scoped_lock lock(mutex_);
    const std::pair key{name, options.device};
    if (!backends_.contains(key)) backends_.emplace(key, registry().open(name, options));
    return backends_.at(key);
  }

  void forget(const std::string& name, const OpenOptions& options) {
    const std::scoped_lock lock(mutex_);
    backends_.erase({name, options.device});
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Backend> backends_;
};

/// Never destroyed: at exit, the drivers may be gone first.
OpenDevices& open_devices() {
  static auto* const devices = new OpenDevices;
  return *devices;
}

std::any run_variant(const app::Choice& choice, const std::any& input, const Call& call) {
  Run job = choice.backend.prepare(choice.variant.algorithm, input, choice.variant.name);
  job.observe([&](const Dispatch&) { stop_if_cancelled(call); });
  job.upload(input);
  stop_if_cancelled(call);
  job.compute();
  return job.download();
}

/// Replaces one of the reference's outputs with the caller's, unless that has another type or shape.
Verdict replace_output(std::any& output, const OutputField& field, AnyArray given) {
  const std::optional<AnyArray> expected = field.get(output);
  if (!expected) throw InputError(fmt::format("with these options there is no output '{}'", field.name));
  try {
    std::vector<std::string> roundings;
    given = converted(given, field.name, Form::natural, expected->type(), roundings);
  } catch (const InputError& misfit) {
    return {.mismatch = Mismatch{.output = field.name,
                                 .expected = fmt::format("{} values", name_of(expected->type())),
                                 .got = misfit.what()}};
  }
  if (given.shape() != expected->shape()) return compare_identical(field.name, *expected, given);
  field.set(output, given);
  return {};
}

/// Gives the names of the outputs that the call leaves out.
std::vector<std::string> require_known_outputs(const Algorithm& algorithm, const Call& call) {
  std::vector<std::string> checked;
  for (const OutputField& field : algorithm.outputs) {
    if (!field.diagnostic) checked.push_back(field.name);
  }
  for (const auto& [name, value] : call.outputs) {
    if (std::ranges::count(algorithm.outputs, name, &OutputField::name) == 0 &&
        std::ranges::count(algorithm.derived, name, &DerivedField::name) == 0)
      throw InputError(
          fmt::format("{} has no output '{}'; it has {}", algorithm.name, name, joined(checked)));
  }
  if (std::erase_if(checked, [&](const std::string& name) { return call.outputs.contains(name); }) == 0)
    throw InputError("there is nothing to check; give any of the outputs " + joined(checked));
  return checked;
}

}  // namespace

/// Never destroyed, since an interrupted call may outlast the interpreter.
const Registry& registry() {
  static const auto* const builtin = new Registry(builtin_registry());
  return *builtin;
}

NamedValues make_input(Call& call) {
  const InputRequest request = parse("run", call, app::Need::required);
  const Algorithm& algorithm = *registry().algorithm(request.algorithm);
  const std::any input = input_of(algorithm, request, call);
  NamedValues values;
  for (const InputField& field : algorithm.inputs) {
    if (field.get_matrix) {
      const SparseMatrix matrix = field.get_matrix(input);
      values.emplace_back(field.name,
                          SparseParts{matrix.columns(), matrix.starts(), matrix.indices(), matrix.values()});
    } else if (field.option_help.empty() || field.get(input).size() > 0) {
      values.emplace_back(field.name, field.get(input));
    }
  }
  return values;
}

NamedValues run(Call& call) {
  std::string on;
  OpenOptions wanted;
  const InputRequest request = parse("run", call, app::Need::required, [&](const app::Syntax& command) {
    command.text({"--on", "VARIANT", "Such as gl/textbook"}, on);
    app::declare_device(command, wanted);
  });
  const Algorithm& algorithm = *registry().algorithm(request.algorithm);
  const std::any input = input_of(algorithm, request, call);
  const app::Choice choice =
      app::choose_variant(registry(), algorithm.name, on, wanted,
                          [&](const std::string& name) { return open_devices().get(name, wanted); });
  std::any output;
  try {
    output = run_variant(choice, input, call);
  } catch (const DeviceError&) {
    open_devices().forget(choice.backend.name(), wanted);
    throw;
  }
  if (algorithm.warnings) std::ranges::move(algorithm.warnings(input, output), back_inserter(call.warnings));

  NamedValues values;
  for (const OutputField& field : algorithm.outputs) {
    if (const std::optional<AnyArray> array = field.get(output)) values.emplace_back(field.name, *array);
  }
  for (const DerivedField& field : algorithm.derived)
    values.emplace_back(field.name, field.get(input, output));
  return values;
}

Verdict check(Call& call) {
  std::optional<Rule> declared;
  const InputRequest request = parse("run", call, app::Need::required, [&](const app::Syntax& command) {
    command.text({"--rule", "RULE", "In place of the algorithm's own"}, [&](const std::string& text) {
      declared = static_cast<Rule>(position_of(text, {"identical", "within-bound", "consistent"}));
    });
  });
  Algorithm algorithm = *registry().algorithm(request.algorithm);
  std::vector<std::string> left_out = require_known_outputs(algorithm, call);
  const std::any input = input_of(algorithm, request, call);

  // The reference's output tells the types and shapes, and stands in for what the caller leaves out.
  std::any output = algorithm.run_reference(input);
  algorithm.reference = [expected = output](const std::any&) { return expected; };
  for (const OutputField& field : algorithm.outputs) {
    if (!field.get(output)) std::erase(left_out, field.name);
    if (field.diagnostic || !call.outputs.contains(field.name)) continue;
    Verdict form = replace_output(output, field, dense(field.name, call.outputs.at(field.name)));
    if (!form.ok()) return form;
  }
  stop_if_cancelled(call);

  Verdict verdict = Checker(algorithm, input).check(output, declared);
  if (verdict.mismatch && std::ranges::count(left_out, verdict.mismatch->output) > 0)
    throw InputError(fmt::format("these outputs can be judged only together with {}", joined(left_out)));
  // No rule covers these, and a pass must not seem to.
  for (const DerivedField& field : algorithm.derived) {
    if (call.outputs.contains(field.name)) left_out.push_back(field.name);
  }
  if (left_out.empty()) return verdict;
  verdict.caveat += fmt::format("{}without {}", verdict.caveat.empty() ? "" : ", and ", joined(left_out));
  return verdict;
}

std::string compare(Call& call) {
  CompareOptions options{.with_pictures = true};
  OpenOptions wanted;
  const InputRequest request = parse("compare", call, app::Need::optional, [&](const app::Syntax& command) {
    app::declare_comparing(command, options);
    app::declare_device(command, wanted);
  });
  options.device = wanted.device;
  options.on_progress = [&](double, const std::string&) { stop_if_cancelled(call); };
  options.on_note = [&](const std::string& note) { call.notes.push_back(note); };

  Results results;
  if (call.inputs.empty()) {
    options.command = command_of("compare", call);
    results = gpuduel::compare(registry(), request, options);
  } else {
    const Algorithm& algorithm = *registry().algorithm(request.algorithm);
    results = gpuduel::compare(registry(), algorithm.name, input_of(algorithm, request, call), options);
  }
  std::ostringstream unused;
  app::Console console(unused, unused, false);
  app::exit_code_of(results, options.required, console);  // It throws if a required backend did not run.
  return to_json(results);
}

std::pair<std::string, bool> summarise(const std::string& path) {
  const Results results = read_results(path);
  std::ostringstream text;
  app::Console console(text, text, false);
  console.print(app::backends_text(results.backends));
  for (const Comparison& comparison : results.comparisons)
    console.print(app::comparison_text(comparison, results, "gpuduel"));
  console.print(app::summary_text(results));
  const bool is_fine = app::exit_code_of(results, {}, console) == app::fine;
  return {text.str(), is_fine};
}

}  // namespace gpuduel::python
