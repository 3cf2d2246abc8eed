#include <gpuduel/commands.hpp>

#include "life.hpp"

int main(int argc, char** argv) { return gpuduel::run_command_line(life::registry(), argc, argv); }
