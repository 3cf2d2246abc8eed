#include <gpuduel/gpuduel.hpp>
#include <gpuduel/matchers.hpp>

#include "product.hpp"

namespace product {
namespace {

using gpuduel::Matmul;
using gpuduel::testing::backend;  // It skips the test when there is no such device.
using gpuduel::testing::matches_reference;

void check_products(const std::function<Matrix(const Matrix&, const Matrix&)>& multiply) {
  for (const char* size : {"1", "16", "17x33x15", "3x200x70"}) {
    CAPTURE(size);
    const auto input =
        std::any_cast<Matmul::Input>(Matmul::contract().make_input({.size = size, .pattern = "signed"}));
    CHECK_THAT(Matmul::Output{multiply(input.a, input.b)}, matches_reference<Matmul>(input));
  }
}

GPUDUEL_TEST("the shader multiplies", "[product]") {
  gpuduel::Device& device = backend("gl").device();
  check_products([&](const Matrix& a, const Matrix& b) { return multiply_with_shader(device, a, b); });
}

GPUDUEL_TEST("the kernel multiplies on the simulator", "[product]") {
  check_products(on_simulator::multiply_with_kernel);
}

#if GPUDUEL_HAS_CUDA
GPUDUEL_TEST("the kernel multiplies on a GPU", "[product]") {
  const gpuduel::Device::Scope scope(backend("cuda").device());
  check_products(on_gpu::multiply_with_kernel);
}
#endif

GPUDUEL_TEST("factors in the wrong order do not pass", "[product]") {
  const Matmul::Input input{.a = {{2, 2}, {1, 2, 3, 4}}, .b = {{2, 2}, {0, 1, 1, 0}}};
  const Matmul::Output swapped{on_simulator::multiply_with_kernel(input.b, input.a)};
  CHECK_THAT(swapped, !matches_reference<Matmul>(input));
}

}  // namespace
}  // namespace product

int main(int argc, char** argv) {
  return gpuduel::testing::run_tests(gpuduel::builtin_registry(), argc, argv);
}
