#version 410 core
// The serial part of a sweep, with one fragment for each chain: new values of alpha and beta, from two sums over
// the thetas. cuda_backend/algorithms/gibbs/update.cuh is the twin.

#include "gibbs/sums.glsl"
#include "gibbs/sweep.glsl"

uniform uint first_written;
uniform bool adapts;
uniform vec2 most;  // The largest floats below a0 and b0.
out vec4 state;

const uint NO_ROW = 0xffffffffu;

uint slot;
dvec2 sums;

vec4 randoms_for(uint attempt) { return randoms_of(uvec4(counter_of(NO_ROW, slot), attempt)); }

// In double: with a million rows, floats would miss the difference of two of these by more than 1.
double log_density(dvec2 at) {
  return at.x * sums.y + double(rows) * (at.x * double_log(at.y) - log_gamma(at.x)) - at.y * sums.x;
}

// A random walk on log alpha, which in the joint step takes log beta along. Returns the next step.
float metropolis(float step_size, bool is_joint) {
  vec4 randoms = randoms_for(is_joint ? 1u : 0u);
  float z = step_size * normal_of(randoms);
  vec2 proposal = state.xy * vec2(exp(z), is_joint ? exp(z) : 1.0);
  double log_ratio = log_density(proposal) - log_density(state.xy) + (is_joint ? 2.0 * z : z);
  bool accepted = all(lessThanEqual(proposal, most)) && min(proposal.x, proposal.y) > 0.0 && log(randoms.z) < log_ratio;
  if (accepted) state.xy = proposal;
  if (!adapts) return step_size;
  return min(4.0, step_size * exp((accepted ? 0.65 : -0.35) * inversesqrt(1.0 + float(sweep) / 16.0)));
}

// Where b0 cuts off most of the Gamma, w = log(beta / b0) is drawn under the tangent at b0 instead. Either way a
// third of the attempts succeed, and keeping the old beta if none does is still a valid step.
float draw_beta() {
  double shape = double(rows) * state.x + 1.0lf;
  double cut = sums.x * most.y;
  bool is_cut_hard = shape > cut && 4.0lf * (shape - cut) * (shape - cut) > shape;
  for (uint attempt = 2u; attempt < 64u; ++attempt) {
    vec4 randoms = randoms_for(attempt);
    if (is_cut_hard) {
      float w = min(log(randoms.x), 0.0) / float(shape - cut);
      float bend = w > -0.1 ? w * w * (0.5 + w * (1.0 / 6.0 + w * (1.0 / 24.0 + w / 120.0))) : exp(w) - 1.0 - w;
      if (log(randoms.z) < -cut * bend) return most.y * min(exp(w), 1.0);
    } else {
      float beta = float(try_gamma(float(shape), randoms) / sums.x);
      if (beta > 0.0 && beta <= most.y) return beta;
    }
  }
  return state.y;
}

void main() {
  slot = OWN_INDEX - first_written;
  sums = sum_of(slot, 0u, 1u);
  state = state_of(slot);
  state.z = metropolis(state.z, false);
  state.y = draw_beta();
  state.w = metropolis(state.w, true);
}
