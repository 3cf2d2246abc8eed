#include <gpuduel/gpuduel.hpp>
#include <gpuduel/testing.hpp>

int main(int argc, char** argv) {
  return gpuduel::testing::run_tests(gpuduel::builtin_registry(), argc, argv);
}
