// The inputs of the suite calls, which are made on the device from fixed seeds.
#pragma once

#include "calls/race.hpp"

namespace ordo_bench::calls {

/// Nearly sorted ids were sorted before one in ten stepped up or down by 1, 128 or 16,384.
enum class Order { random, nearly_sorted, sorted };

/// Uniform below `bound`.
Ints make_ids(const Device& device, int count, int bound, Order order, int seed = 0);

struct Runs {
  Ints keys;
  int count;
};

/// Sorted keys, in runs whose lengths are geometric with this mean. A mean of 0 gives one run.
Runs make_runs(const Device& device, int count, int mean);

/// 0, step, 2 step, ...
Ints make_multiples(const Device& device, int count, int step);

/// Standard normal.
Floats make_normals(const Device& device, int count);

/// -1, 0 and 1, whose sums stay so small that they are exact in any order.
Floats make_terms(const Device& device, int count);

/// Replaces each item by the sum of those before it.
void exclusive_scan(const Device& device, const Ints& items);

}  // namespace ordo_bench::calls
