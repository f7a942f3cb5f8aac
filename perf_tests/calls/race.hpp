// One of Ordo's GPU calls and its rivals, which all leave their output in the same arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cases/problem.hpp"
#include "device/device.hpp"
#include "run/result.hpp"

namespace ordo_bench::calls {

template <class Item>
using Array = Kokkos::View<Item*, MemorySpace>;
using Ints = Array<int>;
using Floats = Array<float>;

struct Pairs {
  Ints keys;
  Ints values;
};

/// Its contents are unspecified.
template <class Item>
Array<Item> allocate(const Device& device, std::size_t length) {
  return Array<Item>(Kokkos::view_alloc(device.space(), Kokkos::WithoutInitializing,
                                        std::string("ordo_bench::array")),
                     length);
}

/// Only `call` is timed.
struct Side {
  std::function<void()> call;
  std::function<void()> restore = [] {};  ///< the side's own arrays, before each call
  std::function<void()> finish = [] {};   ///< brings the last call's result into the outputs
  bool paced_by_host = false;
  bool stable = true;  ///< if not, only its first output is compared
  std::string label;
  std::map<std::string, double> counters;
};

class Race {
 public:
  Race(Device& device, const Shape& bounds) : shape(bounds), device_(&device) {}

  [[nodiscard]] Device& device() const { return *device_; }

  /// An array of 32-bit items that has all bits set before each call.
  template <class Item>
  Array<Item> output(std::size_t length) {
    static_assert(sizeof(Item) == sizeof(int));
    outputs_.push_back({allocate<int>(*device_, length), {}, {}});
    return Array<Item>(static_cast<Item*>(static_cast<void*>(outputs_.back().work.data())), length);
  }

  /// An output that is a copy of `input` before each call.
  Ints in_place(const Ints& input);

  /// Ordo enters first. The next side is the reference.
  void enter(const Side& side) { sides_.push_back(side); }

  /// Times the first `count` sides. One fails if it throws, or leaves any output other than the
  /// reference does.
  [[nodiscard]] std::vector<Result> run(std::size_t count);

  Shape shape;  ///< for the JSON

 private:
  struct Output {
    Ints work;
    Ints initial;  ///< empty unless the call is in place
    Ints expected;
  };

  void restore(const Side& side) const;
  [[nodiscard]] Result play(const Side& side, bool is_timed) const;
  void require_expected(const Side& side) const;

  Device* device_;
  std::vector<Output> outputs_;
  std::vector<Side> sides_;
};

}  // namespace ordo_bench::calls
