// What a lab's problem.cpp can ask of the checker. It makes a test's inputs, and the outputs that are right.
// It may also call task(), input(), option() and number(); and fail() refuses a size.
#pragma once

#include "driver.hpp"

namespace gpuduel::lab {

// problem.cpp defines these two. They are called in turn for each input, but a test whose inputs are files
// needs only the second.
extern "C" void make_inputs();
extern "C" void reference();

/// One number of the test's size: of "33x17", size(0) is 33 and size(1) is 17. The last stands for any after
/// it.
int size(int place);

/// The test's, from lab.json. Empty when it has none.
const std::string& pattern();

/// From `low` up to `high`, which is left out. The numbers follow from the checker's seed.
double random_number(double low, double high);

Table random_table(int rows, int columns, double low, double high);
Table zeros(int rows, int columns = 1);

// Both round all but 32-bit whole numbers to floats, as a device holds them. Outputs are checked in the order
// of their names, unless the task lists them.
void set_input(const std::string& name, Table table);
void expect(const std::string& name, Table table);

}  // namespace gpuduel::lab
