#include <gpuduel/commands.hpp>
#include <gpuduel/gpuduel.hpp>

int main(int argc, char** argv) { return gpuduel::run_command_line(gpuduel::builtin_registry(), argc, argv); }
