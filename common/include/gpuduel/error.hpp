#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace gpuduel {

/// The base of every error that gpuduel reports. Misuse of the interface throws std::logic_error instead.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad usage, a bad option or a bad file. The program exits with code 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A bad value in one row of a named input. The program turns the row into the file's line.
class RowError : public InputError {
 public:
  RowError(std::string input, std::int64_t row, std::string problem)
      : InputError(input + ", row " + std::to_string(row) + ": " + problem),
        input_(std::move(input)),
        row_(row),
        problem_(std::move(problem)) {}

  const std::string& input() const { return input_; }
  std::int64_t row() const { return row_; }
  const std::string& problem() const { return problem_; }

 private:
  std::string input_;
  std::int64_t row_;
  std::string problem_;
};

/// A valid input that this variant or device cannot take. A comparison shows it as skipped.
class Unsupported : public InputError {
 public:
  using InputError::InputError;
};

/// A device is missing or failed. The program exits with code 3.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace gpuduel
