// Turns files or a generator's recipe, with options, into an algorithm's input. It prints nothing.
#pragma once

#include <any>
#include <functional>
#include <string>
#include <string_view>

#include <gpuduel/contract.hpp>
#include <gpuduel/input_request.hpp>
#include <gpuduel/results.hpp>

namespace gpuduel {

struct LoadedInput {
  std::any input;
  Workload workload;
  /// Of the first file's columns that were read. Empty if it names none.
  std::vector<std::string> column_names;
};

using NoteHandler = std::function<void(const std::string& note)>;

/// Throws InputError for all that is wrong with a request and shows without reading or generating values.
void require_valid_request(const Algorithm& algorithm, const InputRequest& request, const Case& preset);

/// Reads the request's files, or generates `preset` with the request's changes. Throws InputError.
/// `on_note`, which may be empty, is told what was read, but only once the input has proved valid.
LoadedInput load_input(const Algorithm& algorithm, const InputRequest& request, const Case& preset,
                       const NoteHandler& on_note);

/// An input with the request's options and optional files, whose other arrays the caller then sets.
std::any input_for_arrays(const Algorithm& algorithm, const InputRequest& request);

/// Describes an input, but not where it came from.
Workload workload_of(const Algorithm& algorithm, const std::any& input);

/// The input that load_input would give, without its values, where that can be told without making them.
/// Otherwise empty.
std::any shapes_of(const Algorithm& algorithm, const InputRequest& request, const Case& preset);

/// Throws InputError if writing to `path`, which `option` named, would replace one of the request's files.
void require_apart_from_inputs(std::string_view option, const std::string& path, const InputRequest& request);

}  // namespace gpuduel
