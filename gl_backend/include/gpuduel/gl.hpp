// Everything that a pass schedule needs to implement and register a variant.
#pragma once

#include <gpuduel/gl/workspace.hpp>
#include <gpuduel/registry.hpp>
