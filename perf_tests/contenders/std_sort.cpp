#include <algorithm>
#include <functional>
#include <vector>

#include "contenders/rivals.hpp"
#include "keys/grid.hpp"

namespace ordo_bench {
namespace {

template <class Key>
struct Pair {
  Key key;
  std::int32_t value;
};

/// Gives each thread an equal run of rows. Pairs and strided rows go through a buffer of its own.
template <class Key, class Before>
struct SortRows {
  Grid grid;
  Key* keys;
  std::int32_t* values;
  bool stable;
  std::int64_t threads;

  void operator()(std::int64_t thread) const {
    std::vector<Key> key_buffer;
    std::vector<Pair<Key>> pair_buffer;
    const std::int64_t end = grid.rows * (thread + 1) / threads;
    for (std::int64_t row = grid.rows * thread / threads; row < end; ++row) {
      if (values != nullptr) {
        sort_pairs(row, pair_buffer);
      } else if (grid.contiguous) {
        sort_range(keys + grid.offset(row, 0), Before());
      } else {
        sort_strided_keys(row, key_buffer);
      }
    }
  }

  template <class Item, class Comparator>
  void sort_range(Item* first, Comparator before) const {
    if (stable) {
      std::stable_sort(first, first + grid.length, before);
    } else {
      std::sort(first, first + grid.length, before);
    }
  }

  void sort_strided_keys(std::int64_t row, std::vector<Key>& buffer) const {
    buffer.resize(grid.length);
    for (std::int64_t column = 0; column < grid.length; ++column) {
      buffer[column] = keys[grid.offset(row, column)];
    }
    sort_range(buffer.data(), Before());
    for (std::int64_t column = 0; column < grid.length; ++column) {
      keys[grid.offset(row, column)] = buffer[column];
    }
  }

  void sort_pairs(std::int64_t row, std::vector<Pair<Key>>& buffer) const {
    buffer.resize(grid.length);
    for (std::int64_t column = 0; column < grid.length; ++column) {
      buffer[column] = {keys[grid.offset(row, column)], values[grid.offset(row, column)]};
    }
    sort_range(buffer.data(), [](const Pair<Key>& first, const Pair<Key>& second) {
      return Before()(first.key, second.key);
    });
    for (std::int64_t column = 0; column < grid.length; ++column) {
      keys[grid.offset(row, column)] = buffer[column].key;
      values[grid.offset(row, column)] = buffer[column].value;
    }
  }
};

template <class Key, class Before>
Call prepare(const Job& job, bool stable) {
  const Kokkos::DefaultHostExecutionSpace host;
  const SortRows<Key, Before> sort_rows{Grid(job.problem), static_cast<Key*>(job.work.keys),
                                        job.work.values, stable, host.concurrency()};
  Call call;
  call.promise.stable = stable;
  call.queue = [sort_rows, work = job.work] {
    const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> threads(0, sort_rows.threads,
                                                                         Kokkos::ChunkSize(1));
    Kokkos::parallel_for("ordo_bench::std_sort", threads, sort_rows);
    return work;
  };
  return call;
}

}  // namespace

Call prepare_std_sort(const Job& job, bool stable) {
  return visit_key(job.problem.key, [&](auto zero) {
    using Key = decltype(zero);
    return job.problem.descending() ? prepare<Key, std::greater<>>(job, stable)
                                    : prepare<Key, std::less<>>(job, stable);
  });
}

}  // namespace ordo_bench
