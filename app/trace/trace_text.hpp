// A trace as text and as JSON.
#pragma once

#include <string>

#include "trace/tracer.hpp"

namespace gpuduel::app {

/// A long array is cut to the start and the end of what is new in it, unless it is wanted `whole`.
std::string as_text(const Snapshot& array, bool whole);
std::string as_text(const TracedPass& pass, bool whole);

/// An object on one line, with every value.
std::string as_json(const TracedPass& pass);

}  // namespace gpuduel::app
