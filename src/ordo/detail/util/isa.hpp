// Keeps apart the code of files that are compiled for different instruction sets.
//
// The linker keeps one copy of each inline function. If one file of a program is built for AVX-512
// and another is not, the second could be given the code of the first. So the public functions live
// in the inline namespace ORDO_ISA, and all others in ORDO_DETAIL, for which `ordo::detail` is an
// alias. Both names have a character for each extension that the compiler may use. ORDO_DETAIL is
// not nested in the other, since clang would drop that from the symbols of a reopened namespace.
//
// Types that cross between files, such as Policy and Workspace, stay outside both, and
// their member functions are always inlined (ORDO_HOST_INLINE). The state that the whole program
// shares stays outside too, as plain data in `ordo::detail_shared`.
#pragma once

// ORDO_ISA_IF(macro, mark) is `mark` if the macro is defined as 1, and otherwise nothing. Only the
// value 1 pastes into the name of a macro, whose comma moves `mark` into the second argument.
#define ORDO_ISA_IF(macro, mark) ORDO_ISA_IF_VALUE(macro, mark)
#define ORDO_ISA_IF_VALUE(value, mark) ORDO_ISA_PICK(ORDO_ISA_COMMA_##value, mark)
#define ORDO_ISA_COMMA_1 ~,
#define ORDO_ISA_PICK(comma, mark) ORDO_ISA_SECOND(comma mark, , ~)
#define ORDO_ISA_SECOND(first, second, ...) second
#define ORDO_ISA_JOIN(...) ORDO_ISA_PASTE(__VA_ARGS__)
#define ORDO_ISA_PASTE(a, b, c, d, e, f, g) a##b##c##d##e##f##g

// Ordo::precompiled defines this as 1. Calls then have different bodies, so the namespace differs.
#ifndef ORDO_PRECOMPILED
#define ORDO_PRECOMPILED 0
#endif
#define ORDO_ISA_STEM                                                                              \
  ORDO_ISA_JOIN(isa_, ORDO_ISA_IF(ORDO_PRECOMPILED, 9p), ORDO_ISA_IF(ORDO_WITHOUT_KOKKOS, 9w), , , \
                , )

// Each extension has its own mark, which is one character, or 9 and a letter.
// clang-format off
#define ORDO_ISA_SSE ORDO_ISA_JOIN(                                                             \
    ORDO_ISA_IF(__SSE3__, a), ORDO_ISA_IF(__SSSE3__, b), ORDO_ISA_IF(__SSE4_1__, c),            \
    ORDO_ISA_IF(__SSE4_2__, d), ORDO_ISA_IF(__SSE4A__, e), ORDO_ISA_IF(__POPCNT__, f),          \
    ORDO_ISA_IF(__GFNI__, g))
#define ORDO_ISA_AVX ORDO_ISA_JOIN(                                                             \
    ORDO_ISA_IF(__AVX__, h), ORDO_ISA_IF(__AVX2__, i), ORDO_ISA_IF(__FMA__, j),                 \
    ORDO_ISA_IF(__F16C__, k), ORDO_ISA_IF(__AVXVNNI__, l), ORDO_ISA_IF(__XOP__, m),             \
    ORDO_ISA_IF(__FMA4__, n))
#define ORDO_ISA_SCALAR ORDO_ISA_JOIN(                                                          \
    ORDO_ISA_IF(__BMI__, o), ORDO_ISA_IF(__BMI2__, p), ORDO_ISA_IF(__LZCNT__, q),               \
    ORDO_ISA_IF(__MOVBE__, r), ORDO_ISA_IF(__TBM__, s), ORDO_ISA_IF(__APX_F__, t),              \
    ORDO_ISA_IF(__AVX10_2__, u))
#define ORDO_ISA_AVX512 ORDO_ISA_JOIN(                                                          \
    ORDO_ISA_IF(__AVX512F__, v), ORDO_ISA_IF(__AVX512VL__, w), ORDO_ISA_IF(__AVX512BW__, x),    \
    ORDO_ISA_IF(__AVX512DQ__, y), ORDO_ISA_IF(__AVX512CD__, z), ORDO_ISA_IF(__AVX512VBMI__, 0), \
    ORDO_ISA_IF(__AVX512VBMI2__, 1))
#define ORDO_ISA_AVX512_MORE ORDO_ISA_JOIN(                                                     \
    ORDO_ISA_IF(__AVX512VNNI__, 2), ORDO_ISA_IF(__AVX512BITALG__, 3),                           \
    ORDO_ISA_IF(__AVX512VPOPCNTDQ__, 4), ORDO_ISA_IF(__AVX512IFMA__, 5),                        \
    ORDO_ISA_IF(__AVX512FP16__, 6), ORDO_ISA_IF(__POWER9_VECTOR__, 7), ORDO_ISA_IF(__MMA__, 8))
#define ORDO_ISA_ARM ORDO_ISA_JOIN(                                                             \
    ORDO_ISA_IF(__ARM_FEATURE_ATOMICS, 9a), ORDO_ISA_IF(__ARM_FEATURE_RCPC, 9b),                \
    ORDO_ISA_IF(__ARM_FEATURE_DOTPROD, 9c), ORDO_ISA_IF(__ARM_FEATURE_SHA3, 9d),                \
    ORDO_ISA_IF(__ARM_FEATURE_SVE, 9f), ORDO_ISA_IF(__ARM_FEATURE_SVE2, 9g),                    \
    ORDO_ISA_IF(__ARM_FEATURE_MOPS, 9h))
#define ORDO_ISA ORDO_ISA_JOIN(ORDO_ISA_STEM, ORDO_ISA_SSE, ORDO_ISA_AVX, ORDO_ISA_SCALAR,      \
                               ORDO_ISA_AVX512, ORDO_ISA_AVX512_MORE, ORDO_ISA_ARM)
// clang-format on
#define ORDO_DETAIL ORDO_ISA_JOIN(detail_, ORDO_ISA, , , , , )

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define ORDO_DEVICE_PASS 1
#else
#define ORDO_DEVICE_PASS 0
#endif

#define ORDO_HOST_INLINE inline __attribute__((always_inline))
#define ORDO_OUT_OF_LINE __attribute__((noinline))
// For a GPU's planning, whose optimisation would cost more compile time than it saves run time.
#define ORDO_COLD __attribute__((noinline, cold))

// For a function template that kernels call too, in a header that includes no Kokkos. It may be
// given types that work only on the host.
#if defined(__NVCC__) && defined(__CUDACC__)
#define ORDO_NO_SPACE_CHECK _Pragma("nv_exec_check_disable")
#else
#define ORDO_NO_SPACE_CHECK
#endif
#if defined(__CUDACC__) || defined(__HIP__)
#define ORDO_ANYWHERE __host__ __device__
#else
#define ORDO_ANYWHERE
#endif

// For the variables of `detail_shared`: one copy, even among libraries that hide their symbols.
#define ORDO_PROGRAM_WIDE __attribute__((visibility("default"))) inline

namespace ordo::ORDO_DETAIL {

// Whether this processor has the vector instructions that this translation unit was compiled for. A
// program may contain units that it calls only on better processors, so static initialisers check
// this first.
ORDO_HOST_INLINE bool processor_runs_this_file() {
#if defined(__SSE4_2__) && !ORDO_DEVICE_PASS
  __builtin_cpu_init();
#if defined(__AVX512VL__)
  return __builtin_cpu_supports("avx512vl");
#elif defined(__AVX512F__)
  return __builtin_cpu_supports("avx512f");
#elif defined(__AVX2__)
  return __builtin_cpu_supports("avx2");
#elif defined(__AVX__)
  return __builtin_cpu_supports("avx");
#else
  return __builtin_cpu_supports("sse4.2");
#endif
#else
  return true;
#endif
}

}  // namespace ordo::ORDO_DETAIL

namespace ordo {
namespace detail = ORDO_DETAIL;
}  // namespace ordo
