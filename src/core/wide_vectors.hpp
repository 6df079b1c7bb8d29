#pragma once

// Any header of the C library tells whether it is glibc.
#include <cstdint>

/// Compiles a function for AVX2 too, which fuses nothing and so gives the same bits. The loader
/// picks the copy before ThreadSanitizer has started, which that can't bear.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define SAMEPULSE_ALSO_FOR_AVX2 [[gnu::target_clones("avx2", "default")]]
#else
#define SAMEPULSE_ALSO_FOR_AVX2
#endif
