#include <gpuduel/commands.hpp>
