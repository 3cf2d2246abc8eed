#pragma once

#include <functional>
#include <new>

#include <gpuduel/error.hpp>

#include "core/host_memory.hpp"
#include "terminal/console.hpp"

namespace gpuduel::app {

/// What `work` returns, or if it throws, the code of that kind of error, whose message becomes a note.
inline int exit_code_after(Console& console, const std::function<int()>& work) {
  const auto fail = [&](std::string_view cause, ExitCode code) {
    console.note(cause);
    return code;
  };
  try {
    return work();
  } catch (const InputError& error) {
    return fail(error.what(), bad_input);
  } catch (const std::bad_alloc& error) {
    return fail(explain(error), bad_input);
  } catch (const std::exception& error) {
    return fail(error.what(), device_failed);
  }
}

}  // namespace gpuduel::app
