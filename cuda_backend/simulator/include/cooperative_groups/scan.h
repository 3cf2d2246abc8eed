// The scans are beside the reductions, whose operations they share.
#pragma once

#include "reduce.h"
