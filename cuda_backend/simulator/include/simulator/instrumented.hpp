// What changes when a file is compiled with `instrumentation_flags`. cuda_runtime.h starts with it.
#pragma once

#ifdef GPUDUEL_INSTRUMENTED
// The compiler does not instrument these three, so their calls go to versions that report what they touch.
extern "C" {
void* memcpy(void*, const void*, __SIZE_TYPE__) noexcept __asm__("__tsan_memcpy");
void* memmove(void*, const void*, __SIZE_TYPE__) noexcept __asm__("__tsan_memmove");
void* memset(void*, int, __SIZE_TYPE__) noexcept __asm__("__tsan_memset");

// What a kernel allocates is device memory.
void* malloc(__SIZE_TYPE__) noexcept __asm__("gpuduel_malloc");
void free(void*) noexcept __asm__("gpuduel_free");
}
#endif

namespace gpuduel::simulator {

#ifdef GPUDUEL_INSTRUMENTED
constexpr bool is_instrumented = true;
#else
constexpr bool is_instrumented = false;
#endif

}  // namespace gpuduel::simulator
