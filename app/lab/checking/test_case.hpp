// One input with its expected outputs, and the verdict on a student's answer to it.
#pragma once

#include <any>

#include <gpuduel/option.hpp>
#include <gpuduel/picture.hpp>

#include "lab/description.hpp"
#include "lab/exchange.hpp"

namespace gpuduel::lab {

struct ExpectedOutput {
  std::string name;
  Array<double> values;
  bool y_upwards = false;
  /// It is checked only if the task names it.
  bool is_diagnostic = false;
};

/// What an algorithm's contract, or a lab's problem.cpp, makes of one size and one seed.
struct Example {
  std::string size;
  Settings options;
  std::map<std::string, Table> inputs;
  std::vector<ExpectedOutput> outputs;
  /// The algorithm's own Input. Empty if it is the lab's own problem.
  std::any algorithms_input;
};

struct Comparison {
  /// Empty when the outputs are right. Otherwise where the first wrong value is, with its neighbours.
  std::string difference;
  /// For a wrong grid: what was expected, what came, and where they differ, side by side.
  std::optional<Picture> picture;
  /// What passing does not show.
  std::string caveat;
};

class TestCase {
 public:
  /// Throws InputError if the example lacks the outputs that the task checks.
  TestCase(const Task& task, const Test& test, Example example);

  const std::string& size() const { return size_; }
  const std::any& algorithms_input() const { return algorithms_input_; }
  const Request& request() const { return request_; }

  /// Throws InputError if the driver left an output out.
  Comparison compare(const Reply& reply) const;

 private:
  struct Output : ExpectedOutput {
    std::string shown_as;
  };

  std::vector<double> bounds_of(const Output& output) const;
  std::string describe(const Output& output, const std::vector<double>& actual,
                       const std::vector<bool>& wrong) const;
  std::string describe_inputs() const;

  std::string size_;
  double tolerance_;
  double relative_tolerance_;
  std::any algorithms_input_;
  Request request_;
  std::vector<Output> outputs_;
};

}  // namespace gpuduel::lab
