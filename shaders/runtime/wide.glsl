// gl-wide puts this before a fragment shader, and after it a main() that calls the shader's and stores its
// outputs. Together they make a compute shader with one invocation for each texel.

layout(local_size_x = WIDE_GROUP_WIDTH, local_size_y = WIDE_GROUP_HEIGHT) in;

layout(location = 0) uniform ivec4 wide_region;  // x, y, width and height
uniform int first_instance;
bool wide_is_discarded = false;

ivec2 wide_texel() { return wide_region.xy + ivec2(gl_GlobalInvocationID.xy); }
bool wide_is_in_region() { return all(lessThan(ivec2(gl_GlobalInvocationID.xy), wide_region.zw)); }

#define main wide_shade
#define gl_FragCoord vec4(vec2(wide_texel()) + 0.5, 0.5, 1.0)
#define discard do { wide_is_discarded = true; return; } while (false)

// GLSL 4.10 lets a shader use these keywords as names.
#define buffer wide_buffer
#define shared wide_shared
