// Everything that a program needs to run and check the built-in algorithms.
#pragma once

#include <string_view>

#include <gpuduel/algorithms.hpp>
#include <gpuduel/backend.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/files.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel {

/// Every built-in algorithm, backend and variant. Add your own to the copy that you get.
Registry builtin_registry();

/// Opens "cpu", "gl", "cuda", "cuda-sim" or "peer". Throws DeviceError, saying what is missing.
Backend open(std::string_view backend, const OpenOptions& options = {});

}  // namespace gpuduel
