// A bump allocator that divides a workspace into aligned parts. An arena without memory only adds
// up the sizes, so the same code both sizes a workspace and lays it out, and the two cannot
// disagree.
#pragma once

#include <ordo/detail/layout/strided.hpp>
#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

class Arena {
 public:
  // A cache line, so that no two parts share one.
  static constexpr size_t alignment = 128;

  Arena() = default;

  explicit Arena(char* memory)
      : base_(memory +
              (alignment - reinterpret_cast<std::uintptr_t>(memory) % alignment) % alignment) {}

  // An arena at a dummy address, for a plan that needs its parts to be non-null and distinct. They
  // must never be dereferenced.
  static Arena nowhere() { return Arena(reinterpret_cast<char*>(alignment)); }

  // The workspace that one part needs, and the size of the one part that a workspace holds.
  static size_t bytes_for(size_t part) {
    return part == 0 ? 0 : round_up(part, alignment) + alignment;
  }
  static size_t usable(size_t bytes) { return bytes < alignment ? 0 : bytes - alignment; }

  // The bytes taken so far, plus the most that aligning the start of the memory can cost.
  size_t bytes_needed() const { return used_ == 0 ? 0 : used_ + alignment; }

  // Takes `count` dense rows of `length` items. The result is absent if `width` is 0.
  Strided rows(int64_t count, int64_t length, size_t width) {
    if (width == 0) return {};
    const auto item = static_cast<int64_t>(width);
    return {take(static_cast<size_t>(count * length * item)), length * item, item,
            static_cast<int>(width)};
  }

  uint32_t* counters(int64_t count) {
    return reinterpret_cast<uint32_t*>(take(static_cast<size_t>(count) * sizeof(uint32_t)));
  }

  char* take(size_t bytes) {
    char* const part = base_ == nullptr ? nullptr : base_ + used_;
    used_ += round_up(bytes, alignment);
    return part;
  }

 private:
  char* base_ = nullptr;
  size_t used_ = 0;
};

}  // namespace ordo::ORDO_DETAIL
