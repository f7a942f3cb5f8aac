// A patch is the set of items that one thread of the host sort handles at once: some short rows,
// some neighbouring segments, one block of a long sequence, or one bucket. This file describes
// where those items lie, and has the loops that copy them to and from the thread's buffers.
#pragma once

#include <ordo/detail/backend/vector.hpp>
#include <ordo/detail/layout/strided.hpp>

namespace ordo::ORDO_DETAIL {

// A patch consists of ranges of columns, and its items are numbered from 0 through the ranges in
// order. It starts at (row, column), and has one of two forms:
//
//   without cuts, a range in each row      with cuts, a range in each block of one row
//     row     [ 0 1 2 ]                      | . 0 1 . . | 2 . . . . | . . 3 4 5 |
//     row + 1 [ 3 4 5 ]
struct Patch {
  int64_t row = 0;
  int64_t column = 0;
  int64_t ranges = 1;  // the number of rows, or with cuts the number of blocks
  int64_t length = 0;  // of a range, or with cuts of a block
  // For a bucket: its range in block b runs from cuts[b * step] to cuts[b * step + 1].
  const uint32_t* cuts = nullptr;
  int64_t step = 0;

  // Whether the items are contiguous in `array`.
  bool is_flat_in(const Strided& array) const {
    return array.column_stride == array.width && cuts == nullptr &&
           (ranges == 1 || array.row_stride == int64_t{length} * array.width);
  }
};

// Calls visit(number of the first item, its address, length) for each range of the patch.
template <class Visit>
ORDO_HOST_INLINE void for_ranges(const Patch& whole, const Strided& array, const Visit& visit) {
  // A bucket's ranges are short and far apart, which defeats the hardware's prefetcher. So we
  // prefetch the start of the range that is `lead` ranges ahead.
  constexpr int64_t lead = 4;
  constexpr int64_t lead_bytes = 8 * cache_line_bytes;
  Patch patch = whole;
  if (patch.is_flat_in(array)) patch = {whole.row, whole.column, 1, whole.ranges * whole.length};
  char* const origin = array.at(patch.row, patch.column);
  const int64_t stride = array.column_stride;
  const int64_t gap = patch.cuts == nullptr ? array.row_stride : patch.length * stride;
  int64_t first = 0;
  for (int64_t range = 0; range < patch.ranges; ++range) {
    char* start = origin + range * gap;
    int64_t length = patch.length;
    if (patch.cuts != nullptr) {
      const uint32_t* const cut = patch.cuts + range * patch.step;
      if (range + lead < patch.ranges) {
        const uint32_t* const later = cut + lead * patch.step;
        const int64_t bytes = smaller<int64_t>((later[1] - later[0]) * stride, lead_bytes);
        for (int64_t byte = 0; byte < bytes; byte += cache_line_bytes)
          prefetch_on_host(start + lead * gap + later[0] * stride + byte);
      }
      start += cut[0] * stride;
      length = cut[1] - cut[0];
    }
    visit(first, start, length);
    first += length;
  }
}

// Calls visit(number, address) for each item of the patch. Item may be one word of a wider item.
template <class Item, class Visit>
ORDO_HOST_INLINE void walk_patch(const Patch& patch, const Strided& array, const Visit visit) {
  const int64_t stride = array.column_stride;
  for_ranges(patch, array, [=](int64_t first, char* start, int64_t length) ORDO_LAMBDA_INLINE {
    if (stride == sizeof(Item)) {
      ORDO_VECTOR_LOOP
      for (int64_t i = 0; i < length; ++i) visit(first + i, start + i * sizeof(Item));
    } else {
      for (int64_t i = 0; i < length; ++i) visit(first + i, start + i * stride);
    }
  });
}

// Copies the items of the patch to a dense buffer.
template <class Item>
ORDO_OUT_OF_LINE void read_items(const Patch& patch, const Strided& array, Item* items) {
  const int64_t stride = array.column_stride;
  for_ranges(patch, array, [=](int64_t first, const char* start, int64_t length) {
    if (stride == sizeof(Item)) {
      memcpy(items + first, start, length * sizeof(Item));
    } else {
      for (int64_t i = 0; i < length; ++i)
        put_word(items, first + i, load<Item>(start + i * stride));
    }
  });
}

}  // namespace ordo::ORDO_DETAIL
