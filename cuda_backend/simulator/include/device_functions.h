// Ordinary CUDA files often include this name.
#pragma once

#include "cuda_runtime.h"
