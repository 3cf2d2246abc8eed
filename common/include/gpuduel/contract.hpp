// An algorithm is a struct with a `name`, an `Input`, an `Output` and a static `contract()`.
#pragma once

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpuduel/array.hpp>
#include <gpuduel/error.hpp>
#include <gpuduel/fields.hpp>
#include <gpuduel/generate.hpp>
#include <gpuduel/option.hpp>
#include <gpuduel/picture.hpp>
#include <gpuduel/verdict.hpp>

namespace gpuduel {

/// A generated input, in the words of the command line, so that any case can be replayed.
struct Case {
  std::string size;
  /// Empty means the algorithm's first pattern.
  std::string pattern;
  ElementType type = ElementType::f32;
  Settings options;
  std::uint64_t seed = 1;
};

struct Presets {
  /// Small enough for software devices. Its size is also the default of `run`.
  Case quick;
  /// Fills a GPU.
  Case full;
  std::optional<Case> headline;
  std::vector<std::string> headline_variants;
  /// Also in the headline preset, where one input would tell only half of the story.
  std::vector<Case> further_headlines;
};

/// The conformance suite tries each type and each of `options` on every size and every pattern.
struct TestPlan {
  std::vector<std::string> sizes;
  std::vector<Settings> options;
  /// Further cases, run as they are.
  std::vector<Case> cases;
  /// Cases that are too slow for software devices.
  std::vector<Case> large_cases;
};

/// The least that any method must do. Shares of a ceiling count this, never a variant's own traffic.
struct Work {
  double bytes_read = 0;
  double bytes_written = 0;
  double operations = 0;
  /// What the plain reference does, where that is much more than `operations`.
  double reference_operations = 0;
  /// The host memory that the reference takes besides the input and the output, where that is as much.
  double reference_bytes = 0;
};

// For `Behaviour::shapes`.
std::vector<Shape> one_list(const Recipe& recipe);
std::vector<Shape> one_grid(const Recipe& recipe);

/// The part of a contract that is plain data.
struct Description {
  std::string summary;
  /// The equality rule in a few words, for `list`.
  std::string equality = "identical";
  /// What `--size` means.
  std::string size_help = "N: the number of values";
  std::vector<InputField> inputs;
  std::vector<Option> options;
  std::vector<OutputField> outputs;
  std::vector<std::string> patterns = value_patterns();
  Presets presets;
  TestPlan tests;
  /// A second name that commands accept, such as "color".
  std::string other_spelling;
  /// In place of a reference: the variant, such as "gl/textbook", whose output is right by definition.
  std::string truth;
  std::vector<DerivedField> derived;
};

/// An input on which no order of operations rounds, so that every right method gives exactly `output`.
template <class Input, class Output>
struct ExactCase {
  /// For messages, such as "small whole numbers".
  std::string name;
  Input input;
  Output output;
};

template <class Input, class Output>
struct Behaviour {
  using Judge = std::function<Verdict(const Output&)>;

  /// The shape of each input, if the recipe alone tells them all. A size that cannot fit is then refused
  /// before any value is made: `validate` and `work` must also take arrays that have only shapes.
  std::function<std::vector<Shape>(const Recipe&)> shapes;
  /// Where generate_values will not do: fills the arrays of an input whose options are set.
  std::function<void(Input&, const Recipe&)> generate;
  /// Optional. Throws InputError.
  std::function<void(const Input&)> validate;
  /// Plain loops, run with subnormals flushed. A contract that names a `truth` has none.
  std::function<Output(const Input&)> reference;
  std::function<Work(const Input&)> work;

  /// Optional. The input's size as `--size` spells it, where the first array's shape does not tell it.
  std::function<std::string(const Input&)> size_text;
  /// Optional. Throws InputError if the type that a file's values suggested would give a surprising result.
  std::function<void(const Input&)> validate_guessed_type;

  /// Optional; without it the rule is `identical`.
  std::function<Rule(const Input&)> rule;
  /// Optional. Does the costly part of a `within-bound` or `consistent` check once, and returns the rest.
  /// Returns an empty judge for an input on which only identical results are right.
  std::function<Judge(const Input&)> judge;
  /// Optional. Checks a part of an output, for inputs on which the whole reference would take minutes.
  std::function<Verdict(const Input&, const Output&)> check_part;

  /// Optional. What `-o FILE.png` draws, and with its annotations `-o FILE.svg`.
  std::function<Picture(const Input&, const Output&)> picture;
  /// Optional. What `run` prints in place of the list of outputs.
  std::function<std::string(const Input&, const Output&)> summarise;
  /// Optional. Reasons not to trust this output.
  std::function<std::vector<std::string>(const Input&, const Output&)> warnings;

  /// Optional. Throws InputError for options that no arrays could make valid. It is called before the arrays
  /// are read or generated, and again before `validate`.
  std::function<void(const Input&)> validate_options;
  /// Optional. Exact case 0, 1... for an input's shapes, types and options, or nothing after the last. A
  /// variant that is judged `within-bound` must also pass these, which show errors that the bound admits.
  /// A sparse matrix comes whole, since the places of its entries belong to its shape.
  std::function<std::optional<ExactCase<Input, Output>>(const Input& shapes, int number)> exact_case;
  /// Optional. The edges of a graph, or entries of a matrix, that an output stands for. Reports give the
  /// rate.
  std::function<double(const Input&, const Output&)> count_edges;
  /// Optional, in place of `rule` and `judge`. Whether an output is near enough to the one that the truth, or
  /// the reference, gives.
  std::function<Verdict(const Input&, const Output& expected, const Output& got)> agreement;
};

/// A contract with its types erased: what registries, commands and the conformance suite work with.
struct Algorithm : Description, Behaviour<std::any, std::any> {
  std::string name;
  /// An Input with default options and empty arrays.
  std::any default_input;

  /// Whether the first input may be f32, i32 or u32.
  bool takes_types() const { return !inputs.front().type; }

  /// The default input with these options set. Throws InputError for an unknown or bad one.
  std::any input_with(const Settings& settings) const;
  Settings settings_of(const std::any& input) const;

  /// Generates and validates.
  std::any make_input(const Case& wanted) const;

  /// What make_input would give, validated but without values. Empty if the contract has no `shapes`.
  std::any make_shapes(const Case& wanted) const;

  /// Checks the arrays' forms and types, then calls `validate`.
  void require_valid(const std::any& input) const;

  /// Calls `reference` in the float mode of the GPUs.
  std::any run_reference(const std::any& input) const;

  /// The input with its arrays reduced to their types and shapes.
  std::any without_values(std::any input) const;
};

namespace detail {

template <class Input, class Result>
std::function<Result(const std::any&)> erase(const std::function<Result(const Input&)>& typed) {
  if (!typed) return {};
  return [typed](const std::any& input) { return typed(std::any_cast<const Input&>(input)); };
}

template <class Input, class Output, class Result>
std::function<Result(const std::any&, const std::any&)> erase(
    const std::function<Result(const Input&, const Output&)>& typed) {
  if (!typed) return {};
  return [typed](const std::any& input, const std::any& output) {
    return typed(std::any_cast<const Input&>(input), std::any_cast<const Output&>(output));
  };
}

template <class Input, class Output>
std::function<std::optional<ExactCase<std::any, std::any>>(const std::any&, int)> erase(
    const std::function<std::optional<ExactCase<Input, Output>>(const Input&, int)>& typed) {
  if (!typed) return {};
  return [typed](const std::any& shapes, int number) -> std::optional<ExactCase<std::any, std::any>> {
    auto exact = typed(std::any_cast<const Input&>(shapes), number);
    if (!exact) return {};
    return {{std::move(exact->name), std::move(exact->input), std::move(exact->output)}};
  };
}

}  // namespace detail

template <class A>
using BehaviourOf = Behaviour<typename A::Input, typename A::Output>;

template <class A>
using Judge = typename BehaviourOf<A>::Judge;

/// Builds what `A::contract()` returns.
template <class A>
Algorithm define(Description description, const BehaviourOf<A>& typed) {
  using detail::erase;
  Algorithm algorithm{std::move(description), {}, std::string(A::name), typename A::Input{}};
  algorithm.shapes = typed.shapes;
  if (typed.generate) {
    algorithm.generate = [generate = typed.generate](std::any& input, const Recipe& recipe) {
      generate(std::any_cast<typename A::Input&>(input), recipe);
    };
  }
  algorithm.validate = erase(typed.validate);
  algorithm.validate_options = erase(typed.validate_options);
  algorithm.reference = erase(typed.reference);
  algorithm.work = erase(typed.work);
  algorithm.size_text = erase(typed.size_text);
  algorithm.validate_guessed_type = erase(typed.validate_guessed_type);
  algorithm.rule = erase(typed.rule);
  if (typed.judge) {
    algorithm.judge = [judge = erase(typed.judge)](const std::any& input) { return erase(judge(input)); };
  }
  algorithm.exact_case = erase(typed.exact_case);
  if (typed.agreement) {
    algorithm.agreement = [agreement = typed.agreement](const std::any& input, const std::any& expected,
                                                        const std::any& got) {
      using Output = typename A::Output;
      return agreement(std::any_cast<const typename A::Input&>(input), std::any_cast<const Output&>(expected),
                       std::any_cast<const Output&>(got));
    };
  }
  algorithm.check_part = erase(typed.check_part);
  algorithm.picture = erase(typed.picture);
  algorithm.summarise = erase(typed.summarise);
  algorithm.warnings = erase(typed.warnings);
  algorithm.count_edges = erase(typed.count_edges);
  return algorithm;
}

}  // namespace gpuduel
