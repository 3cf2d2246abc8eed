// Everything that a .cu file needs to implement and register a variant.
#pragma once

#include <gpuduel/cuda/thread.cuh>
#include <gpuduel/cuda/workspace.hpp>
#include <gpuduel/registry.hpp>
