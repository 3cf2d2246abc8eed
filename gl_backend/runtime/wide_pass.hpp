// How gl-wide runs a pass: as compute dispatches, which reach the whole GPU.
#pragma once

#include <gpuduel/gl/pass.hpp>

namespace gpuduel::gl {

class Context;
class LinkedProgram;

/// Throws Unsupported if the pass needs anything but shading each texel. `counts` is for a query.
void require_only_shading(const LinkedProgram& program, const Pass& pass, bool counts);

void dispatch_pass(const LinkedProgram& program, const Pass& pass, const Region& region,
                   const Context& context);

}  // namespace gpuduel::gl
