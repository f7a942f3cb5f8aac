// The order of association that docs/after_a_sort.md promises for the sum of a run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace ordo::test {

template <class Number>
Number sum_of_block(const Number* terms, std::size_t size) {
  if (size == 1) return *terms;
  Number sum = sum_of_block(terms, size / 64);
  for (int i = 1; i < 64; ++i) sum += sum_of_block(terms + i * (size / 64), size / 64);
  return sum;
}

// The run's first term has the place `first` in its array. A stretch of 4096 places that has at
// most `serial` of the later terms adds them one by one.
template <class Number>
Number sum_of_run(const Number* terms, std::size_t count, std::size_t first,
                  std::size_t serial = 0) {
  if (count <= serial) return std::accumulate(terms + 1, terms + count, *terms);
  Number sum = *terms;
  for (std::size_t done = 1; done < count;) {
    const std::size_t stretch = (first + done) / 4096 * 4096;
    const std::size_t held = std::min(stretch + 4096, first + count) - std::max(stretch, first + 1);
    std::size_t size = held <= serial ? 1 : 1 << 30;
    while ((first + done) % size != 0 || done + size > count) size /= 64;
    sum += sum_of_block(terms + done, size);
    done += size;
  }
  return sum;
}

}  // namespace ordo::test
