// Random choices that follow from a seed alone.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace ordo::test {

class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  int below(size_t bound) { return static_cast<int>(random_() % bound); }

  // Each octave is as likely as the next.
  int64_t up_to(int64_t most) {
    return static_cast<int64_t>(std::pow(static_cast<double>(most), below(10001) / 10000.0));
  }

  template <class List>
  auto one_of(const List& list) {
    return list[below(std::size(list))];
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace ordo::test
