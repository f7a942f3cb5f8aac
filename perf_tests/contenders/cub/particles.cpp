// A particle step as one would write it with CUB: a radix sort that is told the ids' width, a
// search for the start of each cell, and one kernel that gathers all arrays into spares.
#include "keys/particles.hpp"

#include <algorithm>

#include "contenders/cub/sorts.hpp"
#include "contenders/cub/starts.hpp"
#include "contenders/rivals.hpp"

namespace ordo_bench {
namespace {

constexpr int cell_bits = 18;
static_assert(cell_count == 1 << cell_bits);

void number(const Device& device, std::int64_t count, std::int32_t* order) {
  Kokkos::parallel_for(
      "ordo_bench::number", each_of(device, count),
      KOKKOS_LAMBDA(std::int64_t at) { order[at] = static_cast<std::int32_t>(at); });
}

void gather(const Device& device, std::int64_t count, const std::int32_t* order, Particles from,
            Particles to) {
  Kokkos::parallel_for(
      "ordo_bench::gather", each_of(device, count), KOKKOS_LAMBDA(std::int64_t at) {
        const std::int32_t source = order[at];
        for (int array = 0; array < 3; ++array) {
          to.doubles(array)[at] = from.doubles(array)[source];
          to.floats(array)[at] = from.floats(array)[source];
          if (array < 2) {
            to.integers(array)[at] = from.integers(array)[source];
          }
        }
      });
}

}  // namespace

Call prepare_cub_particles(const Job& job) {
  const auto count = static_cast<int>(job.problem.count());
  const Arrays spare = spare_arrays(job);
  const Particles from(job.work.values, count);
  const Particles to(spare.values, count);
  const CubRows rows{KeyType::u32,
                     false,
                     1,
                     count,
                     cell_bits,
                     job.work.keys,
                     spare.keys,
                     from.order(),
                     to.order(),
                     job.device->space().cuda_stream()};
  std::size_t bytes = 0;
  check_cuda(cub_radix_sort(nullptr, bytes, rows).error, "CUB's size query");
  Call call;
  call.queue = [=, temporary =
                       job.device->buffer(Buffer::temporary, std::max<std::size_t>(bytes, 1))] {
    number(*job.device, count, rows.values);
    std::size_t available = bytes;
    const CubOutcome outcome = cub_radix_sort(temporary, available, rows);
    check_cuda(outcome.error, "CUB's sort");
    const void* const cells = outcome.keys_in_spare ? rows.spare_keys : rows.keys;
    const std::int32_t* const order = outcome.values_in_spare ? rows.spare_values : rows.values;
    find_starts(*job.device, count, static_cast<const std::int32_t*>(cells), cell_count,
                to.offsets());
    gather(*job.device, count, order, from, to);
    return Arrays{job.input.keys, spare.values, to.offsets(), order};
  };
  return call;
}

}  // namespace ordo_bench
