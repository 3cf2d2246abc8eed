#pragma once

#include <gpuduel/device.hpp>
#include <gpuduel/gl/workspace.hpp>

namespace gpuduel::gl {

/// On a GPU, the read is far larger than any cache, so it also serves to flush them.
Probe make_probe(Ceiling ceiling, Workspace& gpu, DeviceKind kind);

}  // namespace gpuduel::gl
