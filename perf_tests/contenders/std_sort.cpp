#include <algorithm>
#include <functional>
#include <vector>

#include "contenders/rivals.hpp"
#include "keys/grid.hpp"

namespace ordo_bench {
namespace {

/// Gives each thread an equal run of rows. Pairs and strided rows go through a buffer of its own.
template <class Key, class Value, class Before>
struct SortRows {
  struct Pair {
    Key key;
    Value value;
  };

  Grid grid;
  Key* keys;
  Value* values;
  bool stable;
  std::int64_t threads;

  void operator()(std::int64_t thread) const {
    std::vector<Key> key_buffer;
    std::vector<Pair> pair_buffer;
    const std::int64_t end = grid.rows * (thread + 1) / threads;
    for (std::int64_t row = grid.rows * thread / threads; row < end; ++row) {
      if (values != nullptr) {
        sort_pairs(row, pair_buffer);
      } else if (grid.contiguous) {
        sort_range(keys + grid.offset(row, 0), grid.length_of(row), Before());
      } else {
        sort_strided_keys(row, key_buffer);
      }
    }
  }

  template <class Item, class Comparator>
  void sort_range(Item* first, std::int64_t length, Comparator before) const {
    if (stable) {
      std::stable_sort(first, first + length, before);
    } else {
      std::sort(first, first + length, before);
    }
  }

  void sort_strided_keys(std::int64_t row, std::vector<Key>& buffer) const {
    buffer.resize(grid.length);
    for (std::int64_t column = 0; column < grid.length; ++column) {
      buffer[column] = keys[grid.offset(row, column)];
    }
    sort_range(buffer.data(), grid.length, Before());
    for (std::int64_t column = 0; column < grid.length; ++column) {
      keys[grid.offset(row, column)] = buffer[column];
    }
  }

  void sort_pairs(std::int64_t row, std::vector<Pair>& buffer) const {
    const std::int64_t length = grid.length_of(row);
    buffer.resize(length);
    for (std::int64_t column = 0; column < length; ++column) {
      buffer[column] = {keys[grid.offset(row, column)], values[grid.offset(row, column)]};
    }
    sort_range(buffer.data(), length, [](const Pair& first, const Pair& second) {
      return Before()(first.key, second.key);
    });
    for (std::int64_t column = 0; column < length; ++column) {
      keys[grid.offset(row, column)] = buffer[column].key;
      values[grid.offset(row, column)] = buffer[column].value;
    }
  }
};

template <class Key, class Value, class Before>
Call prepare(const Job& job, bool stable) {
  const Kokkos::DefaultHostExecutionSpace host;
  const SortRows<Key, Value, Before> sort_rows{
      Grid(job.problem, job.input.offsets), static_cast<Key*>(job.work.keys),
      static_cast<Value*>(job.work.values), stable, host.concurrency()};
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

template <class Key, class Value>
Call prepare_in_direction(const Job& job, bool stable) {
  return job.problem.descending() ? prepare<Key, Value, std::greater<>>(job, stable)
                                  : prepare<Key, Value, std::less<>>(job, stable);
}

}  // namespace

Call prepare_std_sort(const Job& job, bool stable) {
  if (job.problem.has_double_values()) {
    return prepare_in_direction<std::uint32_t, double>(job, stable);
  }
  return visit_key(job.problem.key, [&](auto zero) {
    return prepare_in_direction<decltype(zero), std::int32_t>(job, stable);
  });
}

}  // namespace ordo_bench
