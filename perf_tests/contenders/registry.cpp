#include "contenders/registry.hpp"

#include <cstring>
#include <limits>

#include "contenders/ordo/prepare.hpp"
#include "contenders/rivals.hpp"

namespace ordo_bench {
namespace {

bool is_cub(Method method) {
  return method == Method::cub_radix || method == Method::cub_packed_radix ||
         method == Method::cub_merge || method == Method::cub_segmented ||
         method == Method::cub_segmented_radix || method == Method::cub_top_k;
}

bool is_rocprim(Method method) {
  return method == Method::rocprim_radix || method == Method::rocprim_segmented;
}

bool is_vendors_segmented(Method method) {
  return method == Method::cub_segmented || method == Method::cub_segmented_radix ||
         method == Method::rocprim_segmented;
}

bool is_std(Method method) {
  return method == Method::std_sort || method == Method::std_stable_sort;
}

bool needs_host(Method method) {
  return is_std(method) || method == Method::vqsort || method == Method::parallel_mode ||
         method == Method::shell_sort;
}

/// Why a rival has no call for this kind of problem, or an empty string.
std::string wrong_kind(Method method, const Problem& problem) {
  if (problem.operation == Operation::scatter) {
    return "has no scatter";
  }
  if (method == Method::cub_top_k) {
    const bool fits = problem.operation == Operation::top_k && problem.key == KeyType::f32 &&
                      problem.descending();
    return fits ? "" : "is built for the top-k of f32 keys, descending";
  }
  if (problem.operation == Operation::top_k) {
    return "has no top-k";
  }
  if (problem.operation == Operation::bin) {
    return method == Method::bin_sort || method == Method::cub_radix ? "" : "has no binning";
  }
  if (method == Method::bin_sort) {
    return "needs the operation bin";
  }
  if (method == Method::kokkos_kernels || method == Method::shell_sort) {
    return problem.segments ? "" : "needs a ragged shape";
  }
  if ((method == Method::vqsort || method == Method::parallel_mode) &&
      (problem.has_values() || !problem.contiguous_rows())) {
    return "is built for contiguous keys alone";
  }
  if (problem.segments && !is_vendors_segmented(method) && !is_std(method) &&
      method != Method::vqsort) {
    return "takes no ragged shape";
  }
  const bool takes_arrays =
      method == Method::kokkos_sort || method == Method::rocprim_radix || method == Method::onedpl;
  return takes_arrays && !problem.is_array() ? "needs a single row" : "";
}

/// Why the benchmark has no call of Ordo's with these settings, or an empty string.
std::string wrong_settings(const OrdoSettings& settings, const Problem& problem) {
  const bool sorts_floats = problem.operation == Operation::sort && problem.key == KeyType::f32;
  if (settings.key_bits && (problem.key == KeyType::f32 || problem.key == KeyType::f64)) {
    return "key_bits needs integer keys";
  }
  if (settings.key_bits && problem.operation == Operation::bin) {
    return "bin takes no key_bits";
  }
  if (settings.gather && problem.operation != Operation::bin) {
    return "gather needs the operation bin";
  }
  if (settings.comparator && !(sorts_floats && problem.is_array())) {
    return "is built for the sort of one f32 array";
  }
  if (settings.comparator && problem.file && problem.file->has_nan) {
    return "does not put NaNs last";
  }
  if (settings.team && !(sorts_floats && problem.contiguous_rows() &&
                         problem.shape.rows <= std::numeric_limits<int>::max())) {
    return "is built for the sort of fewer than 2^31 contiguous f32 rows";
  }
  return "";
}

/// Shapes on which a rival is many times slower than another, and would dominate the run's time.
std::string reason_to_be_slow(Method method, const Problem& problem) {
  const Shape shape = problem.bounds();
  if (is_vendors_segmented(method) && shape.length > 1 << 20) {
    return "slow: one block for a row of over 2^20 keys";
  }
  if (method == Method::cub_segmented_radix && shape.rows > 1 << 16 &&
      problem.count() / shape.rows < 256) {
    return "slow: a block for each of over 2^16 short rows";
  }
  if (method == Method::sort_team && shape.length > 1 << 15) {
    return "slow: a bitonic network on a row of over 2^15 keys";
  }
  if (method == Method::sort_team && !on_host && shape.rows > 1 << 20) {
    return "slow: a team for each of over 2^20 rows";
  }
  return "";
}

/// A stretch for each of so many threads of the host.
void copy_with_threads(char* to, const char* from, std::size_t bytes, int threads) {
  const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> each(0, threads,
                                                                    Kokkos::ChunkSize(1));
  Kokkos::parallel_for("ordo_bench::copy", each, [=](int thread) {
    const std::size_t first = bytes * thread / threads;
    std::memcpy(to + first, from + first, bytes * (thread + 1) / threads - first);
  });
}

Call prepare_copy(const Job& job, std::optional<int> threads) {
  Call call;
  call.promise.keeps_keys = true;
  call.queue = [job, threads, to = spare_arrays(job).keys] {
    if (threads) {
      copy_with_threads(static_cast<char*>(to), static_cast<const char*>(job.work.keys),
                        job.problem.key_bytes(), *threads);
    } else {
      job.device->copy(to, job.work.keys, job.problem.key_bytes());
    }
    return Arrays{to, nullptr};
  };
  return call;
}

Call prepare_any_ordo(const Job& job, const OrdoSettings& settings) {
  if (job.problem.segments) {
    return prepare_ordo_segments(job, settings);
  }
  if (job.problem.operation == Operation::scatter) {
    return prepare_ordo_scatter(job, settings);
  }
  if (job.problem.operation == Operation::bin) {
    return prepare_ordo_bins(job, settings);
  }
  if (job.problem.operation == Operation::top_k) {
    return job.problem.key == KeyType::f32 ? prepare_ordo_top_k<float>(job, settings)
                                           : prepare_ordo_top_k<std::uint32_t>(job, settings);
  }
  if (settings.comparator) {
    return prepare_ordo_comparator(job, settings);
  }
  return visit_key(job.problem.key,
                   [&](auto zero) { return prepare_ordo<decltype(zero)>(job, settings); });
}

Call as_graph(Call call, const Job& job) {
  // A direct call loads the kernels, and tells where the output of each replay will be.
  const Arrays output = call.queue();
  job.device->space().fence();
  call.block = nullptr;
  call.queue = [replay = job.device->stream().capture(call.queue), output] {
    replay();
    return output;
  };
  return call;
}

}  // namespace

std::string missing_support(const Contender& contender) {
  const Method method = contender.method;
  if (is_cub(method) && !on_cuda) {
    return "needs Kokkos's CUDA back end";
  }
  if (method == Method::cub_top_k && !ORDO_BENCH_HAS_CUB_TOP_K) {
    return "needs CUB 3.6 or later";
  }
  if (is_rocprim(method) && ORDO_BENCH_HAS_ROCPRIM == 0) {
    return on_hip ? "needs rocPRIM, which CMake did not find" : "needs Kokkos's HIP back end";
  }
  if (method == Method::onedpl && ORDO_BENCH_HAS_ONEDPL == 0) {
    return on_sycl ? "needs oneDPL, which CMake did not find" : "needs Kokkos's SYCL back end";
  }
  if (contender.settings.graph && on_host) {
    return "needs a GPU";
  }
  if ((needs_host(method) || contender.settings.threads) && !on_host) {
    return "needs a host back end";
  }
  if (contender.settings.threads > ExecutionSpace().concurrency()) {
    return "needs more threads than Kokkos has";
  }
  if (method == Method::vqsort && ORDO_BENCH_HAS_VQSORT == 0) {
    return "needs Highway, which CMake did not find";
  }
  if (method == Method::parallel_mode && ORDO_BENCH_HAS_PARALLEL_MODE == 0) {
    return "needs GCC and OpenMP";
  }
  if (method == Method::sort_team && ORDO_BENCH_HAS_SORT_TEAM == 0) {
    return "needs Kokkos 4 or later";
  }
  if ((method == Method::kokkos_sort || method == Method::bin_sort) && !on_host &&
      KOKKOS_VERSION < 40000) {
    return "needs Kokkos 4 or later on a GPU";
  }
  if (method == Method::kokkos_kernels && ORDO_BENCH_HAS_KOKKOS_KERNELS == 0) {
    return "needs Kokkos Kernels, which CMake did not find";
  }
  return "";
}

bool is_meant_for(const Contender& contender, const Problem& problem) {
  if (!wrong_kind(contender.method, problem).empty()) {
    return false;
  }
  const Shape& shape = problem.shape;
  switch (contender.method) {
    case Method::cub_radix:
      // A call for each row is CUB's best on a few long rows of keys too wide to pack.
      return shape.rows == 1 ||
             (shape.length >= 1 << 17 && (shape.rows <= 4 || size_of(problem.key) == 8));
    case Method::cub_merge:
      return shape.rows == 1;
    case Method::parallel_mode:
      return shape.length >= 1 << 16;
    case Method::cub_packed_radix:
      return shape.rows > 1 && size_of(problem.key) == 4;
    default:
      return true;
  }
}

std::string reason_to_skip(const Contender& contender, const Problem& problem) {
  if (std::string missing = missing_support(contender); !missing.empty()) {
    return missing;
  }
  if (!contender.is_rival()) {
    return wrong_settings(contender.settings, problem);
  }
  if (std::string wrong = wrong_kind(contender.method, problem); !wrong.empty()) {
    return wrong;
  }
  const bool only_ascends =
      contender.method == Method::kokkos_sort || contender.method == Method::parallel_mode ||
      is_rocprim(contender.method) ||
      (problem.segments && !is_std(contender.method) && contender.method != Method::vqsort);
  if (only_ascends && problem.descending()) {
    return "is built for ascending order";
  }
  if (contender.method == Method::kokkos_sort && problem.has_values() &&
      !ORDO_BENCH_HAS_SORT_BY_KEY) {
    return "needs Kokkos 4.3 or later for pairs";
  }
  if (problem.file && problem.file->has_nan) {
    return "does not put NaNs last";
  }
  const bool is_vendors = is_cub(contender.method) || is_rocprim(contender.method);
  if (is_vendors && !problem.contiguous_rows()) {
    return "needs contiguous rows";
  }
  const bool counts_in_int = is_vendors || contender.method == Method::sort_team;
  if (counts_in_int && problem.count() > std::numeric_limits<int>::max()) {
    return "is built for fewer than 2^31 keys";
  }
  if (contender.method == Method::cub_packed_radix && size_of(problem.key) != 4) {
    return "needs 32-bit keys";
  }
  return contender.implied ? reason_to_be_slow(contender.method, problem) : "";
}

Calls prepare(const Contender& contender, const Job& job) {
  switch (contender.method) {
    case Method::ordo: {
      const OrdoSettings& settings = contender.settings;
      Calls calls =
          settings.team ? prepare_ordo_team(job, settings) : Calls{prepare_any_ordo(job, settings)};
      if (settings.graph) {
        for (Call& call : calls) {
          call = as_graph(call, job);
        }
      }
      return calls;
    }
    case Method::copy:
      return {prepare_copy(job, contender.settings.threads)};
#ifdef KOKKOS_ENABLE_CUDA
    case Method::cub_radix:
      return {job.problem.operation == Operation::bin ? prepare_cub_particles(job)
                                                      : prepare_cub_radix(job)};
    case Method::cub_packed_radix:
      return {prepare_cub_packed_radix(job)};
    case Method::cub_merge:
      return {prepare_cub_merge(job)};
    case Method::cub_segmented:
      return {prepare_cub_segmented(job)};
    case Method::cub_segmented_radix:
      return {prepare_cub_segmented_radix(job)};
#endif
#if ORDO_BENCH_HAS_CUB_TOP_K
    case Method::cub_top_k:
      return {prepare_cub_top_k(job)};
#endif
#if ORDO_BENCH_HAS_ROCPRIM
    case Method::rocprim_radix:
    case Method::rocprim_segmented:
      return {prepare_rocprim(job, contender.method == Method::rocprim_segmented)};
#endif
#if ORDO_BENCH_HAS_ONEDPL
    case Method::onedpl:
      return {prepare_onedpl(job)};
#endif
    case Method::std_sort:
    case Method::std_stable_sort:
      return {prepare_std_sort(job, contender.method == Method::std_stable_sort)};
    case Method::shell_sort:
      return {prepare_shell_sort(job)};
#if ORDO_BENCH_HAS_VQSORT
    case Method::vqsort:
      return {prepare_vqsort(job)};
#endif
#if ORDO_BENCH_HAS_PARALLEL_MODE
    case Method::parallel_mode:
      return {prepare_parallel_mode(job)};
#endif
#if ORDO_BENCH_HAS_SORT_TEAM
    case Method::sort_team:
      return prepare_sort_team(job);
#endif
    case Method::kokkos_sort:
      return {prepare_kokkos_sort(job)};
    case Method::bin_sort:
      return {prepare_bin_sort(job)};
#if ORDO_BENCH_HAS_KOKKOS_KERNELS
    case Method::kokkos_kernels:
      return {prepare_kokkos_kernels(job)};
#endif
    default:
      throw Skip(missing_support(contender));
  }
}

}  // namespace ordo_bench
