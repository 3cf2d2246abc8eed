// Starts a file that is preprocessed before it is rewritten, and keeps what the rewriter looks for.
#pragma once

#include "../cuda_runtime.h"

#undef __shared__
