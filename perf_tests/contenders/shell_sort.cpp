#include "contenders/host_rows.hpp"
#include "contenders/rivals.hpp"

namespace ordo_bench {
namespace {

// As sparse solvers have it: in place on both arrays, with gaps of 1, 4, 13, 40 and so on.
template <bool HasValues, class Value>
void shell_sort(std::uint32_t* keys, Value* values, std::int64_t length) {
  std::int64_t gap = 1;
  while (gap < length / 3) {
    gap = 3 * gap + 1;
  }
  for (; gap > 0; gap /= 3) {
    for (std::int64_t i = gap; i < length; ++i) {
      const std::uint32_t key = keys[i];
      const Value value = HasValues ? values[i] : Value{};
      std::int64_t at = i;
      for (; at >= gap && keys[at - gap] > key; at -= gap) {
        keys[at] = keys[at - gap];
        if (HasValues) {
          values[at] = values[at - gap];
        }
      }
      keys[at] = key;
      if (HasValues) {
        values[at] = value;
      }
    }
  }
}

template <bool HasValues, class Value>
Call prepare(const Job& job) {
  auto* const keys = static_cast<std::uint32_t*>(job.work.keys);
  auto* const values = static_cast<Value*>(job.work.values);
  const std::int32_t* const offsets = job.input.offsets;
  Call call = over_rows(job, [=](std::int64_t first, std::int64_t end) {
    for (std::int64_t row = first; row < end; ++row) {
      shell_sort<HasValues>(keys + offsets[row], HasValues ? values + offsets[row] : nullptr,
                            offsets[row + 1] - offsets[row]);
    }
  });
  call.promise.stable = false;
  return call;
}

}  // namespace

Call prepare_shell_sort(const Job& job) {
  if (!job.problem.has_values()) {
    return prepare<false, std::int32_t>(job);
  }
  return job.problem.has_double_values() ? prepare<true, double>(job)
                                         : prepare<true, std::int32_t>(job);
}

}  // namespace ordo_bench
