#pragma once

#include <gpuduel/array.hpp>
#include <gpuduel/device.hpp>

namespace product {

using Matrix = gpuduel::Array<float>;

Matrix multiply_with_shader(gpuduel::Device& device, const Matrix& a, const Matrix& b);

// product.cu is compiled twice.
inline namespace on_gpu {
Matrix multiply_with_kernel(const Matrix& a, const Matrix& b);
}
inline namespace on_simulator {
Matrix multiply_with_kernel(const Matrix& a, const Matrix& b);
}

}  // namespace product
