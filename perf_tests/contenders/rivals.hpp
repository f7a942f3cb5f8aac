// The rivals. Each sorts (key, column) pairs for an argsort, and is given the columns for free.
#pragma once

#include "contenders/call.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "contenders/cub/top_k.hpp"
#else
#define ORDO_BENCH_HAS_CUB_TOP_K 0
#endif

#if __has_include(<Kokkos_NestedSort.hpp>) && KOKKOS_VERSION >= 40000
#define ORDO_BENCH_HAS_SORT_TEAM 1
#else
#define ORDO_BENCH_HAS_SORT_TEAM 0
#endif

#define ORDO_BENCH_HAS_SORT_BY_KEY (KOKKOS_VERSION >= 40300)

#if defined(__GLIBCXX__) && defined(KOKKOS_ENABLE_OPENMP) && !defined(__clang__) && \
    !defined(KOKKOS_ENABLE_CUDA)
#define ORDO_BENCH_HAS_PARALLEL_MODE 1
#else
#define ORDO_BENCH_HAS_PARALLEL_MODE 0
#endif

namespace ordo_bench {

// Defined on CUDA only. They need contiguous rows and fewer than 2^31 keys. The first two also take
// ragged rows, in ascending order.
Call prepare_cub_segmented(const Job& job);
Call prepare_cub_segmented_radix(const Job& job);
Call prepare_cub_radix(const Job& job);         ///< one call for each row
Call prepare_cub_merge(const Job& job);         ///< one call for each row
Call prepare_cub_packed_radix(const Job& job);  ///< 32-bit keys only
Call prepare_cub_particles(const Job& job);     ///< Operation::bin

/// Defined with ORDO_BENCH_HAS_CUB_TOP_K. The greatest floats of contiguous rows, in any order.
Call prepare_cub_top_k(const Job& job);

/// Defined with ORDO_BENCH_HAS_ROCPRIM. Contiguous rows of fewer than 2^31 keys, in ascending
/// order.
Call prepare_rocprim(const Job& job, bool is_segmented);

/// Defined with ORDO_BENCH_HAS_ONEDPL. One array.
Call prepare_onedpl(const Job& job);

// Host back ends only.
Call prepare_std_sort(const Job& job, bool stable);
Call prepare_shell_sort(const Job& job);     ///< ragged rows, in ascending order
Call prepare_vqsort(const Job& job);         ///< with ORDO_BENCH_HAS_VQSORT; contiguous keys alone
Call prepare_parallel_mode(const Job& job);  ///< contiguous keys alone, in ascending order

/// Defined where Kokkos has sort_team. One call for each team size worth trying.
Calls prepare_sort_team(const Job& job);

/// One array, in ascending order. Pairs need ORDO_BENCH_HAS_SORT_BY_KEY.
Call prepare_kokkos_sort(const Job& job);

/// Operation::bin, without sorting within the bins.
Call prepare_bin_sort(const Job& job);

/// Defined if CMake set ORDO_BENCH_HAS_KOKKOS_KERNELS. Ragged rows, in ascending order.
Call prepare_kokkos_kernels(const Job& job);

}  // namespace ordo_bench
