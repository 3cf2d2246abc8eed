// One input with its expected outputs, and the verdict on a student's answer to it.
#pragma once

#include <any>

#include <gpuduel/picture.hpp>

#include "lab/description.hpp"
#include "lab/exchange.hpp"

namespace gpuduel::lab {

struct Difference {
  /// Where the first wrong value is, with its neighbours.
  std::string text;
  /// For a grid: what was expected, what came, and where they differ, side by side.
  std::optional<Picture> picture;
};

class TestCase {
 public:
  /// Throws InputError if the algorithm refuses this size.
  TestCase(const Algorithm& algorithm, const Lab& lab, const Task& task, const Test& test, std::string size,
           std::uint64_t seed);

  const std::string& size() const { return size_; }
  const std::any& input() const { return input_; }
  const Request& request() const { return request_; }

  /// Nothing when the outputs are right. Throws InputError if the driver left one out.
  std::optional<Difference> compare(const Reply& reply) const;

 private:
  struct Output {
    std::string name;
    std::string shown_as;
    AnyArray expected;
    bool y_upwards = false;
  };

  std::string describe(const Output& output, const std::vector<double>& actual,
                       const std::vector<bool>& wrong) const;
  std::string describe_inputs() const;

  std::string size_;
  double tolerance_;
  std::any input_;
  Request request_;
  std::vector<Output> outputs_;
};

}  // namespace gpuduel::lab
