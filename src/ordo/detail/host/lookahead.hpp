// Software prefetching for the host sort. While a thread sorts one patch, it requests a little of
// the next at each sorting network, so that the wait for memory overlaps the sorting. It affects
// only the speed.
#pragma once

#include <ordo/detail/host/patch.hpp>

namespace ordo::ORDO_DETAIL {

class Lookahead {
 public:
  // Registers the items of `next` in one of up to four arrays. Unless `next` is a bucket, it is
  // ignored if its items are not contiguous or would crowd the cache.
  void add(const Patch& next, const Strided& array) {
    if (!array.exists()) return;
    const char* const first = array.at(next.row, next.column);
    const int64_t bytes = int64_t{next.length} * array.width;
    if (next.cuts != nullptr) {
      arrays_[count_++] = {array.width, first,     first,       first,
                           next.cuts,   next.step, next.ranges, bytes};
    } else if (next.is_flat_in(array) && next.ranges * bytes <= most_bytes) {
      arrays_[count_++] = {array.width, first, first + next.ranges * bytes, first, nullptr, 0,
                           0,           0};
    }
  }

  // Prefetches the next `items` items of each array.
  void advance(int64_t items) {
    for (int i = 0; i < count_; ++i) {
      Array& array = arrays_[i];
      for (int64_t bytes = int64_t{items} * array.width; bytes > 0;) {
        const char* at = array.at;
        const int64_t range = smaller<int64_t>(bytes, array.end - at);
        if (range <= 0 && !array.go_to_next_range()) break;
        if (range <= 0) continue;
        for (const char* const end = at + range; at < end; at += cache_line_bytes)
          prefetch_on_host(at);
        array.at = at;
        bytes -= range;
      }
    }
  }

  // Calls work(first, end) for each short stretch of some items, and prefetches as many each time.
  template <class Work>
  ORDO_HOST_INLINE void alongside(int64_t first, int64_t end, const Work& work) {
    constexpr int64_t stretch = 64;
    for (; first < end; first += stretch) {
      advance(stretch);
      work(first, smaller(first + stretch, end));
    }
  }

 private:
  // Prefetching more would evict the patch that is being sorted.
  static constexpr int64_t most_bytes = 512 << 10;

  struct Array {
    int64_t width;
    const char* at;
    const char* end;
    // For a bucket: the ranges that are still to come, one in each remaining block.
    const char* block;
    const uint32_t* cut;
    int64_t step;
    int64_t blocks;
    int64_t block_bytes;

    bool go_to_next_range() {
      if (blocks == 0) return false;
      at = block + cut[0] * width;
      end = block + cut[1] * width;
      if (--blocks > 0) {
        block += block_bytes;
        cut += step;
      }
      return true;
    }
  };

  Array arrays_[4];
  int count_ = 0;
};

}  // namespace ordo::ORDO_DETAIL
