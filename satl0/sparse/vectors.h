/* What the kernels of this package share. */
#include <math.h>
#include <stdint.h>
#include <string.h>

/* A WIDEST function is compiled twice, and the loader picks the version that the processor can run.
   What it calls must be INLINE, or would use only the narrow instructions. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDEST __attribute__((target_clones("fma", "default")))
#else
#define WIDEST
#endif
#define INLINE static inline __attribute__((always_inline))
