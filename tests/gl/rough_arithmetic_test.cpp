// Drivers whose roots and quotients are only as good as GLSL promises.
#include <gpuduel/algorithms/kmeans.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/conformance.hpp>
#include <gpuduel/generate.hpp>
#include <gpuduel/gl.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "gl_backend/runtime/rough_arithmetic.hpp"
#include "support/scoped_variable.hpp"

namespace gpuduel::gl {
namespace {

using testing::contains;
using testing::ScopedVariable;

constexpr const char* arithmetic = "GPUDUEL_GL_ARITHMETIC";

const ShaderFiles& arithmetic_shaders() {
  static const ShaderFiles files{{"wrong_roots.frag", R"(#version 410 core
#include "common/exact.glsl"
flat in int instance;
out float unused;
void main() {
  uint index = (uint(instance) * 256u + uint(gl_FragCoord.y)) * 256u + uint(gl_FragCoord.x);
  float squared = uintBitsToFloat(floatBitsToUint(1.0) + index);
  float root = IS_PLAIN == 1 ? float(sqrt(double(squared))) : exact_root(squared);
  double below = 0.5lf * (double(root) + uintBitsToFloat(floatBitsToUint(root) - 1u));
  double above = 0.5lf * (double(root) + uintBitsToFloat(floatBitsToUint(root) + 1u));
  if (below * below < squared && squared < above * above) discard;
  unused = 0.0;
})"},
                                 {"each.frag", R"(#version 410 core
#include "common/fold.glsl"
#include "gibbs/doubles.glsl"
uniform usampler2D operands;
out uvec2 words;
void main() {
  uvec4 own = fetch(operands, OWN_INDEX);
  double x = packDouble2x32(own.xy);
  double results[5] = double[](exact_root(float(x)), exact_mean(x, own.z), float(x / double(own.z)), double_log(x), log_gamma(x));
  words = unpackDouble2x32(results[FUNCTION]);
})"}};
  return files;
}

/// As in each.frag.
enum class Function { root, mean, plain_mean, log, log_gamma };

struct Operands {
  double x;
  std::uint32_t count = 1;
};

/// Calls `work` with a new workspace.
template <class Work>
auto on_device(const Work& work) {
  Device& device = testing::backend("gl").device();
  const Device::Scope scope(device);
  return work(dynamic_cast<Workspace&>(*device.make_workspace()));
}

Array<double> results_of(Function function, const std::vector<Operands>& operands) {
  std::vector<std::uint32_t> words;
  for (const auto& [x, count] : operands) {
    const auto halves = std::bit_cast<std::array<std::uint32_t, 2>>(x);
    words.insert(words.end(), {halves[0], halves[1], count, 0});
  }
  return on_device([&](Workspace& gpu) {
    Texture input = gpu.input(
        {.name = "operands", .type = ElementType::u32, .shape = {std::ssize(words)}, .packing = rgba});
    const Texture output = gpu.output(
        {.name = "results", .type = ElementType::f64, .shape = {std::ssize(operands)}, .packing = rg});
    input.upload(Array<std::uint32_t>(words));
    gpu.program({.fragment = "each.frag",
                 .defines = {{"FUNCTION", static_cast<Index>(function)}},
                 .files = &arithmetic_shaders()})
        .draw({.into = output, .textures = {{"operands", input}}});
    return output.download<double>();
  });
}

/// Of all 2^24 floats from 1 to 4, which have every mantissa with an odd and an even exponent.
Index wrong_roots(bool is_plain) {
  return on_device([&](Workspace& gpu) {
    const Texture target = gpu.scratch({.name = "unused", .shape = {256, 256}});
    return gpu
        .program({.fragment = "wrong_roots.frag",
                  .defines = {{"IS_PLAIN", is_plain ? 1 : 0}},
                  .files = &arithmetic_shaders()})
        .count({.into = target, .instances = 256, .writes_colour = false});
  });
}

/// Sums whose means lie halfway between two floats, or a few of a double's last bits from there.
std::vector<Operands> means_near_ties() {
  std::vector<Operands> operands{{.x = 0, .count = 7}};
  for (Index i = 0; i < 8192; ++i) {
    const auto largest = static_cast<std::uint32_t>(0xffffffffU >> (i % 32));
    const auto count = i % 3 == 0 ? largest : static_cast<std::uint32_t>(random_bits(1, i) % largest) + 1;
    const auto halfway = static_cast<double>((random_bits(2, i) % (1 << 24)) | (1 << 24) | 1);
    const double sum = std::ldexp(halfway * count, static_cast<int>(i % 41) - 35) * (i % 7 < 3 ? -1 : 1);
    for (std::int64_t step = -2; step <= 2; ++step)
      operands.push_back(
          {.x = std::bit_cast<double>(std::bit_cast<std::int64_t>(sum) + step), .count = count});
  }
  return operands;
}

Index wrong_means(Function function) {
  const std::vector<Operands> operands = means_near_ties();
  const Array<double> means = results_of(function, operands);
  Index wrong = 0;
  for (Index i = 0; i < means.size(); ++i)
    wrong += means[i] == static_cast<float>(operands[i].x / operands[i].count) ? 0 : 1;
  return wrong;
}

TEST_CASE("rough arithmetic finds the roots and quotients of a line", "[rough]") {
  CHECK(with_rough_arithmetic("x = a * b / c[i / n].y + sqrt(d); // a / b") ==
        "x = a * b  ROUGHLY_OVER(c[i  ROUGHLY_OVER(n)].y) + sqrt_roughly(d); // a / b");
  CHECK(with_rough_arithmetic("f(1.0/-g(a, b), inversesqrt(c))") ==
        "f(1.0 ROUGHLY_OVER(-g(a, b)), inversesqrt_roughly(c))");
  CHECK(with_rough_arithmetic("  v.x /= a + b;") == "  v.x = v.x  ROUGHLY_OVER((a + b));");
  for (const std::string line : {"const int half = n / two;", "#if a / b", "i / uint(FOLD) / TILE / 2u",
                                 "/* a */ b", "a /", "a / (b +"})
    CHECK(with_rough_arithmetic(line) == line);

  const ScopedVariable misspelt(arithmetic, "higher");
  CHECK_THROWS_WITH(chosen_roughness(), contains(arithmetic) && contains("reciprocal"));
}

GPUDUEL_TEST("exact_root rounds every root correctly, however rough the driver's are", "[gl][rough]") {
  for (const char* const mode : {"", "low", "high"}) {
    CAPTURE(mode);
    const ScopedVariable rough(arithmetic, mode);
    CHECK(wrong_roots(false) == 0);
    const std::vector<Operands> ends{{0}, {0x1p-126}, {0x1.8p-126}, {0x1.fffffep127}};
    const Array<double> roots = results_of(Function::root, ends);
    for (Index i = 0; i < roots.size(); ++i) CHECK(roots[i] == std::sqrt(static_cast<float>(ends[i].x)));
  }
  const ScopedVariable rough(arithmetic, "high");
  CHECK(wrong_roots(true) > 1 << 23);
}

GPUDUEL_TEST("exact_mean rounds as the CPU does near ties, however rough the driver's quotients are",
             "[gl][rough]") {
  for (const std::string mode : {"", "low", "reciprocal", "high"}) {
    CAPTURE(mode);
    const ScopedVariable rough(arithmetic, mode.c_str());
    CHECK(wrong_means(Function::mean) == 0);
    if (!mode.empty()) CHECK(wrong_means(Function::plain_mean) > 100);
  }
}

GPUDUEL_TEST("the double logarithms of gibbs keep their digits with rough quotients", "[gl][rough]") {
  const std::vector<Operands> places{{0.01}, {0.71}, {1.41}, {3.3}, {1e6}};
  for (const char* const mode : {"", "low", "high"}) {
    const ScopedVariable rough(arithmetic, mode);
    const Array<double> logs = results_of(Function::log, places);
    const Array<double> log_gammas = results_of(Function::log_gamma, places);
    for (Index i = 0; i < logs.size(); ++i) {
      CAPTURE(mode, places[i].x);
      CHECK(logs[i] == testing::Approx(std::log(places[i].x)).epsilon(1e-14));
      CHECK(log_gammas[i] == testing::Approx(std::lgamma(places[i].x)).epsilon(1e-14).margin(2e-11));
    }
  }
}

/// Two of the usual cases. A rough root or quotient shows in almost any case if it shows at all.
std::vector<Case> quick_cases(const Algorithm& algorithm) {
  std::vector<Case> cases = testing::conformance_cases(algorithm, testing::Sizes::small);
  std::erase_if(cases, [](const Case& it) { return element_count(parse_size(it.size)) > 2200; });
  return {cases.at(cases.size() / 3), cases.at(2 * cases.size() / 3)};
}

GPUDUEL_TEST("every variant conforms with rough roots and quotients", "[gl][rough]") {
  const Registry& registry = testing::registry();
  for (const auto& algorithm : registry.algorithms()) {
    const std::vector<Case> cases = quick_cases(*algorithm);
    for (const Variant& variant : registry.variants(algorithm->name)) {
      if (variant.backend != "gl") continue;
      for (const char* const mode : {"low", "reciprocal", "high"}) {
        CAPTURE(algorithm->name, variant.name, mode);
        const ScopedVariable rough(arithmetic, mode);
        const testing::Conformance result =
            testing::check_conformance(registry, testing::backend("gl"), variant, cases);
        for (const std::string& failure : result.failures) FAIL_CHECK(failure);
        CHECK(result.passed > 0);
      }
    }
  }
}

GPUDUEL_VARIANT_TEST(KMeans, "a mean halfway between two floats goes to the even one", "[rough]") {
  // The median is 0, so the points are not moved. 49 times its own reciprocal is less than 1 in doubles.
  constexpr Index count = 49;
  constexpr double halfway = 0x1.8p22 + 0.75;
  std::vector<double> points(count);
  std::fill_n(points.begin(), 7, 7 * 0x1.8p22);
  points[7] = 0.75 * count;
  const KMeans::Input input{.points = {{count, 1}, points}, .k = 1, .iterations = 1, .restarts = 1};
  for (const char* const mode : {"low", "reciprocal", "high"}) {
    CAPTURE(mode);
    const ScopedVariable rough(arithmetic, mode);
    CHECK(variant.run(input).centres[0] == halfway + 0.25);
  }
}

}  // namespace
}  // namespace gpuduel::gl
