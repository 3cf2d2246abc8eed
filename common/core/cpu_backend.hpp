#pragma once

#include <memory>

#include <gpuduel/registry.hpp>

namespace gpuduel {

BackendInfo cpu_backend();

/// An algorithm's reference, dressed as a job so that it is run and timed like any other variant.
Variant reference_variant(const std::shared_ptr<const Algorithm>& algorithm);

}  // namespace gpuduel
