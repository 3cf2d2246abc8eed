// What a lab's drivers can ask of the checker. A driver puts the input on the device, calls the student's
// code and hands in the output. It is compiled at every check, so this header stays light.
#pragma once

#include <string>
#include <vector>

namespace gpuduel::lab {

/// Row-major values. A list is one column. A double holds any float and any 32-bit integer exactly.
struct Table {
  int rows = 0;
  int columns = 0;
  std::vector<double> values;

  int size() const { return rows * columns; }
  double at(int row, int column) const { return values.at(row * columns + column); }
  double& at(int row, int column) { return values.at(row * columns + column); }
};

/// Each driver defines this. It is called once for each input.
extern "C" void drive();

/// The task that is being checked, by its name in lab.json.
const std::string& task();

/// One of the inputs, by the name that problem.cpp or `gpuduel list --json` gives it.
const Table& input(const std::string& name);

/// One of the options, as it would be typed. Empty when it is not set.
std::string option(const std::string& name);
double number(const std::string& name);

/// Gives one of the outputs, row by row.
void hand_in(const std::string& name, std::vector<double> values);

/// Fails the test, and tells the student why.
[[noreturn]] void fail(const std::string& problem);

namespace detail {

/// What one run of a driver's work took.
struct Cost {
  /// Passes or launches.
  long dispatches = 0;
  /// By the device's own timer, or 0 if it has none.
  double milliseconds = 0;
};

/// Calls `run(work)`, which waits for the device. For a timing it does so many times.
void measure(Cost (*run)(const void* work), const void* work);

}  // namespace detail
}  // namespace gpuduel::lab
