// The order of association that docs/after_a_sort.md promises for the sum of a run.
#pragma once

#include <cstddef>

namespace ordo::test {

template <class Number>
Number sum_of_block(const Number* terms, std::size_t size) {
  if (size == 1) return *terms;
  Number sum = sum_of_block(terms, size / 64);
  for (int i = 1; i < 64; ++i) sum += sum_of_block(terms + i * (size / 64), size / 64);
  return sum;
}

// The run's first term has the place `first` in its array.
template <class Number>
Number sum_of_run(const Number* terms, std::size_t count, std::size_t first) {
  Number sum = *terms;
  for (std::size_t done = 1; done < count;) {
    std::size_t size = 1 << 30;
    while ((first + done) % size != 0 || done + size > count) size /= 64;
    sum += sum_of_block(terms + done, size);
    done += size;
  }
  return sum;
}

}  // namespace ordo::test
