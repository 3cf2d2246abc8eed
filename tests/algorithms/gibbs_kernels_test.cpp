// The generator behind the sampler, by itself, in C++, GLSL and CUDA.
#include "gibbs_kernels.hpp"

#include <gpuduel/gl.hpp>
#include <gpuduel/testing.hpp>

#include <cmath>

#include "algorithms/gibbs/reference.hpp"

namespace gpuduel {
namespace {

using testing::Approx;

gl::Program program_of(gl::Workspace& gpu, const char* name) {
  static const gl::ShaderFiles files{{"words.frag", R"(#version 410 core
#include "common/philox.glsl"
uniform uvec4 counter;
uniform uvec2 seed;
out uvec4 words;
void main() { words = philox(counter, seed); })"},
                                     {"gammas.frag", R"(#version 410 core
#include "common/fold.glsl"
#include "gibbs/gamma.glsl"
uniform float shape;
uniform float rate;
out vec2 drawn;
void main() { drawn = draw_gamma(shape, rate, uvec3(OWN_INDEX, 0u, 0u)); })"},
                                     {"logs.frag", R"(#version 410 core
#include "common/fold.glsl"
#include "gibbs/doubles.glsl"
uniform sampler2D values;
out uvec4 logs;
void main() {
  double x = fetch(values, OWN_INDEX).x;
  logs = pack_pair(dvec2(double_log(x), log_gamma(x)));
})"}};
  return gpu.program({.fragment = name, .files = &files});
}

RandomWords words_in_glsl(Workspace& workspace, RandomWords counter, std::uint64_t seed) {
  auto& gpu = dynamic_cast<gl::Workspace&>(workspace);
  const gl::Texture result =
      gpu.output({.name = "words", .type = ElementType::u32, .shape = {4}, .packing = rgba});
  program_of(gpu, "words.frag")
      .draw({.into = result,
             .uniforms = {{"counter", std::vector(counter.begin(), counter.end())},
                          {"seed", glm::uvec2(seed & 0xffffffffU, seed >> 32)}}});
  const Array<std::uint32_t> words = result.download<std::uint32_t>();
  return {words[0], words[1], words[2], words[3]};
}

Array<float> gammas_in_glsl(Workspace& workspace, float shape, float rate, Index count) {
  auto& gpu = dynamic_cast<gl::Workspace&>(workspace);
  const gl::Texture result = gpu.output({.name = "draws", .shape = {2 * count}, .packing = rg});
  program_of(gpu, "gammas.frag")
      .draw({.into = result, .uniforms = {{"shape", shape}, {"rate", rate}, {"seed", glm::uvec2(1, 0)}}});
  return result.download<float>();
}

Array<float> gammas_on_cpu(Workspace&, float shape, float rate, Index count) {
  std::vector<float> pairs;
  for (std::uint32_t attempt = 0; std::ssize(pairs) < 2 * count; ++attempt) {
    if (const auto log = RandomNumbers({attempt}, 1).log_gamma(shape))
      pairs.insert(pairs.end(),
                   {static_cast<float>(std::exp(*log) / rate), static_cast<float>(*log - std::log(rate))});
  }
  return pairs;
}

/// Each mean may miss by five of its standard errors.
void check_moments(const Array<float>& pairs, double shape, double rate) {
  const Index count = pairs.size() / 2;
  const long double step = 1e-4L * shape;
  const long double above = std::lgamma(shape + step) - std::lgamma(1.0L * shape);
  const long double below = std::lgamma(1.0L * shape) - std::lgamma(shape - step);
  const auto digamma = static_cast<double>((above + below) / (2 * step));
  const auto trigamma = static_cast<double>((above - below) / (step * step));
  double mean = 0;
  double variance = 0;
  double mean_log = 0;
  for (Index i = 0; i < count; ++i) {
    mean += pairs[2 * i] * rate / count;
    variance += std::pow(pairs[2 * i] * rate - shape, 2) / count;
    mean_log += (pairs[2 * i + 1] + std::log(rate)) / count;
  }
  CHECK(std::abs(mean - shape) < 5 * std::sqrt(shape / count));
  CHECK(std::abs(variance - shape) < 5 * shape * std::sqrt((2 + 6 / shape) / count));
  CHECK(std::abs(mean_log - digamma) < 5 * std::sqrt(trigamma / count) + 1e-7 * std::abs(digamma));
}

void check_generator(const std::string& backend, const Generator& generator) {
  Device& device = testing::backend(backend).device();
  const Device::Scope scope(device);
  const auto workspace = device.make_workspace();

  // The known answers of Random123, the library of Philox's authors.
  CHECK(generator.words(*workspace, {}, 0) == RandomWords{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(generator.words(*workspace, {~0U, ~0U, ~0U, ~0U}, ~std::uint64_t{0}) ==
        RandomWords{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(generator.words(*workspace, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822) ==
        RandomWords{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});

  const Index count = device.info().kind == DeviceKind::gpu ? 1 << 22 : 1 << 18;
  for (const float shape : {0.01F, 0.3F, 0.999F, 1.0F, 2.5F, 9.0F, 100.0F, 1e4F, 1e6F}) {
    CAPTURE(shape);
    check_moments(generator.gammas(*workspace, shape, 3, count), shape, 3);
  }
}

GPUDUEL_TEST("gibbs: Philox and Gamma draws are right in C++", "[gibbs][cpu]") {
  const auto words = [](Workspace&, RandomWords counter, std::uint64_t seed) {
    return philox(counter, seed);
  };
  check_generator("cpu", {.words = words, .gammas = gammas_on_cpu});
}

GPUDUEL_TEST("gibbs: Philox and Gamma draws are right in GLSL", "[gibbs][gl]") {
  check_generator("gl", {.words = words_in_glsl, .gammas = gammas_in_glsl});
}

GPUDUEL_TEST("gibbs: Philox and Gamma draws are right on the simulator", "[gibbs][cuda-sim]") {
  check_generator("cuda-sim", cuda::on_simulator::generator());
}

#if GPUDUEL_HAS_CUDA
GPUDUEL_TEST("gibbs: Philox and Gamma draws are right in CUDA", "[gibbs][cuda]") {
  check_generator("cuda", cuda::on_gpu::generator());
}
#endif

GPUDUEL_TEST("gibbs: GLSL's logarithms of doubles keep eleven digits or more", "[gibbs][gl]") {
  Device& device = testing::backend("gl").device();
  const Device::Scope scope(device);
  const auto workspace = device.make_workspace();
  auto& gpu = dynamic_cast<gl::Workspace&>(*workspace);
  const Array<float> xs{1e-30F, 0.01F, 0.7071F, 0.7072F, 1, 1.0001F, 1.41F, 1.42F, 2, 7.9F, 100, 1e6F};
  gl::Texture values = gpu.input({.name = "values", .shape = xs.shape()});
  const gl::Texture logs =
      gpu.output({.name = "logs", .type = ElementType::f64, .shape = {2 * xs.size()}, .packing = rgba});
  values.upload(xs);
  program_of(gpu, "logs.frag").draw({.into = logs, .textures = {{"values", values}}});
  const Array<double> got = logs.download<double>();
  for (Index i = 0; i < xs.size(); ++i) {
    CHECK(got[2 * i] == Approx(std::log(double{xs[i]})).epsilon(1e-14));
    CHECK(got[2 * i + 1] == Approx(std::lgamma(double{xs[i]})).epsilon(1e-14).margin(1e-11));
  }
}

}  // namespace
}  // namespace gpuduel
