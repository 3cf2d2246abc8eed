# How each compiler builds a file for the checker and the counters. `instrumentation_flags` returns these too.
set(GPUDUEL_INSTRUMENT_ANY
  -DGPUDUEL_INSTRUMENTED -O1 -g1 -gdwarf-4 -fsanitize=thread -fno-optimize-sibling-calls -finline-functions
  # The hooks see these three only as calls.
  -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -U_FORTIFY_SOURCE
  CACHE INTERNAL "")

set(GPUDUEL_INSTRUMENT_GNU ${GPUDUEL_INSTRUMENT_ANY}
  --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0 -Wno-tsan -finline-small-functions
  # Or the standard library calls more of ThreadSanitizer than the hooks.
  -U__SANITIZE_THREAD__
  # Each access stays whole, in one place, and only where the source has it, even if it is out of bounds.
  -fno-tree-sra -fno-thread-jumps -fno-tree-ch -fno-tree-loop-im -fno-aggressive-loop-optimizations
  CACHE INTERNAL "")

set(GPUDUEL_INSTRUMENT_Clang ${GPUDUEL_INSTRUMENT_ANY}
  -mllvm -tsan-distinguish-volatile -mllvm -tsan-instrument-read-before-write
  -fno-sanitize-thread-func-entry-exit -fno-unroll-loops
  CACHE INTERNAL "")

# These report branches, for the count of active lanes.
set(GPUDUEL_COUNT_GNU -fsanitize-coverage=trace-pc CACHE INTERNAL "")
set(GPUDUEL_COUNT_Clang -fsanitize-coverage=bb,trace-pc,no-prune CACHE INTERNAL "")
