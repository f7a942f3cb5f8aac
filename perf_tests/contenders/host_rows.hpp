// Runs a host rival over the rows of a problem, with all threads.
#pragma once

#include <functional>
#include <vector>

#include "contenders/call.hpp"
#include "keys/grid.hpp"

namespace ordo_bench {

/// Calls sort_rows(first, end) on each thread, for an equal run of rows.
template <class SortRows>
Call over_rows(const Job& job, const SortRows& sort_rows) {
  Call call;
  call.queue = [sort_rows, rows = job.problem.bounds().rows, work = job.work] {
    using Host = Kokkos::DefaultHostExecutionSpace;
    const std::int64_t threads = Host().concurrency();
    Kokkos::parallel_for("ordo_bench::rival",
                         Kokkos::RangePolicy<Host>(0, threads, Kokkos::ChunkSize(1)),
                         [&](std::int64_t thread) {
                           sort_rows(rows * thread / threads, rows * (thread + 1) / threads);
                         });
    return work;
  };
  return call;
}

/// For a rival that sorts a range by a comparator, as sort_range(first, last, before). Pairs and
/// strided rows go through a buffer of the thread's.
template <class Key, class Value, class Before, class SortRange>
struct SortRanges {
  struct Pair {
    Key key;
    Value value;
  };

  Grid grid;
  Key* keys;
  Value* values;
  SortRange sort_range;

  void operator()(std::int64_t first, std::int64_t end) const {
    std::vector<Key> key_buffer;
    std::vector<Pair> pair_buffer;
    for (std::int64_t row = first; row < end; ++row) {
      if (values != nullptr) {
        sort_pairs(row, pair_buffer);
      } else if (grid.contiguous) {
        sort_range(keys + grid.start(row), keys + grid.start(row + 1), Before());
      } else {
        sort_strided_keys(row, key_buffer);
      }
    }
  }

  void sort_strided_keys(std::int64_t row, std::vector<Key>& buffer) const {
    buffer.resize(grid.length);
    for (std::int64_t column = 0; column < grid.length; ++column) {
      buffer[column] = keys[grid.offset(row, column)];
    }
    sort_range(buffer.data(), buffer.data() + grid.length, Before());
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
    sort_range(buffer.data(), buffer.data() + length, [](const Pair& first, const Pair& second) {
      return Before()(first.key, second.key);
    });
    for (std::int64_t column = 0; column < length; ++column) {
      keys[grid.offset(row, column)] = buffer[column].key;
      values[grid.offset(row, column)] = buffer[column].value;
    }
  }
};

/// Calls make(SortRanges) with the types of the problem.
template <class SortRange, class Make>
Call with_ranges(const Job& job, const SortRange& sort_range, const Make& make) {
  const auto typed = [&](auto key, auto value) {
    const auto ordered = [&](auto before) {
      using Key = decltype(key);
      using Value = decltype(value);
      return make(SortRanges<Key, Value, decltype(before), SortRange>{
          Grid(job.problem, job.input.offsets), static_cast<Key*>(job.work.keys),
          static_cast<Value*>(job.work.values), sort_range});
    };
    return job.problem.descending() ? ordered(std::greater<>()) : ordered(std::less<>());
  };
  if (job.problem.has_double_values()) {
    return typed(std::uint32_t{}, double{});
  }
  return visit_key(job.problem.key, [&](auto zero) { return typed(zero, std::int32_t{}); });
}

}  // namespace ordo_bench
