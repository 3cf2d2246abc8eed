// The functions of gpuduel/lab/problem.hpp.
#include <gpuduel/lab/problem.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/generate.hpp>

#include "lab/worker/worker.hpp"

namespace gpuduel::lab {
namespace {

/// For the current request.
Index random_numbers_drawn = 0;

/// Whole numbers that fit in 32 bits stay as they are, since they may be meant as integers.
Table as_on_a_device(const std::string& name, Table table) {
  if (table.rows < 0 || table.columns < 0 || Index{table.rows} * table.columns != std::ssize(table.values)) {
    throw DriverProblem(fmt::format("'{}' has {} rows and {} columns, but {} values", name, table.rows,
                                    table.columns, table.values.size()));
  }
  for (double& value : table.values) {
    if (value != std::floor(value) || std::abs(value) >= 0x1p32) value = static_cast<float>(value);
  }
  return table;
}

}  // namespace

void pose_problem(void (*make_inputs)(), void (*reference)()) {
  random_numbers_drawn = 0;
  if (current().request.inputs.empty()) make_inputs();
  reference();
  current().reply.inputs = current().request.inputs;
}

int size(int place) {
  const std::vector<Index>& numbers = current().request.size;
  if (numbers.empty()) throw DriverProblem("a test whose inputs are files has no size(); ask the inputs");
  return static_cast<int>(numbers.at(std::min<Index>(place, std::ssize(numbers) - 1)));
}

const std::string& pattern() { return current().request.pattern; }

double random_number(double low, double high) {
  const double value = low + (high - low) * random_fraction(current().request.seed, random_numbers_drawn++);
  // Rounding to a float must not bring `high` back in.
  return low < high && static_cast<float>(value) >= high ? low : value;
}

Table random_table(int rows, int columns, double low, double high) {
  Table table = zeros(rows, columns);
  for (double& value : table.values) value = random_number(low, high);
  return table;
}

Table zeros(int rows, int columns) {
  return {.rows = rows, .columns = columns, .values = std::vector<double>(element_count({rows, columns}))};
}

void set_input(const std::string& name, Table table) {
  current().request.inputs[name] = as_on_a_device(name, std::move(table));
}

void expect(const std::string& name, Table table) {
  current().reply.outputs[name] = as_on_a_device(name, std::move(table));
}

}  // namespace gpuduel::lab
