# A project with a matrix product of its own, as a kernel and as a shader. gpuduel only checks them.
cmake_minimum_required(VERSION 3.25)
project(own_kernel LANGUAGES CXX)

find_package(gpuduel 1.0 REQUIRED COMPONENTS testing)

add_executable(product_tests product_gl.cpp product_test.cpp)
gpuduel_add_cuda_sources(product_tests product.cu)
gpuduel_embed_shaders(product_tests shaders product::shaders)
target_link_libraries(product_tests PRIVATE gpuduel::gpuduel gpuduel::gl gpuduel::testing)

enable_testing()
gpuduel_discover_tests(product_tests "[product]")
