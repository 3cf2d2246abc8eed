// The parts of a program whose kernels are instrumented. A line with a planted fault ends in a comment that
// gives the kind of finding and a piece of its message. Every other line must be found clean.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

void run_races();
void run_memory();
void run_counted();
void run_crash();

/// On the device, and never freed.
template <class T = int>
T* zeros(std::size_t count) {
  T* values = nullptr;
  cudaMalloc(&values, count * sizeof(T));
  cudaMemset(values, 0, count * sizeof(T));
  return values;
}
