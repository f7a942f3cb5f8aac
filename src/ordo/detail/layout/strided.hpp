// A rank-2 array with its type and layout erased, so that one kernel serves every View.
#pragma once

#include <ordo/detail/util/compiler.hpp>

namespace ordo::ORDO_DETAIL {

struct Strided {
  char* data = nullptr;    // null if the array is absent
  int64_t row_stride = 0;  // in bytes
  int64_t column_stride = 0;
  int width = 0;  // bytes of one item
  int base = 0;   // of indices and offsets: the number that stands for the first item

  ORDO_FUNCTION bool exists() const { return data != nullptr; }

  ORDO_FUNCTION char* at(int64_t row, int64_t column) const {
    return data + row * row_stride + column * column_stride;
  }

  // These two drop the rows, or the columns, before the given one. An absent array stays absent.
  Strided from_row(int64_t row) const {
    return {exists() ? at(row, 0) : nullptr, row_stride, column_stride, width, base};
  }

  Strided from_item(int64_t column) const {
    return {exists() ? at(0, column) : nullptr, row_stride, column_stride, width, base};
  }

  // Shifts the array by `byte`, so that at() addresses that part of each item.
  ORDO_FUNCTION Strided from_byte(int64_t byte) const {
    return {data + byte, row_stride, column_stride, width, base};
  }

  // Whether neighbours in memory belong to neighbouring rows, as in LayoutLeft.
  bool runs_across_rows(int64_t rows) const {
    return exists() && rows > 1 && row_stride < column_stride;
  }
};

// Addresses a row that a pass writes, with a cheap 32-bit multiplication. Such a row has
// thousands of keys, so its stride is taken to be below 4 GiB.
class LongRow {
 public:
  ORDO_FUNCTION LongRow(const Strided& array, int64_t row)
      : first_(array.at(row, 0)), stride_(static_cast<uint32_t>(array.column_stride)) {}

  ORDO_FUNCTION char* operator[](uint32_t column) const {
    return first_ + uint64_t{column} * stride_;
  }

 private:
  char* first_;
  uint32_t stride_;
};

// Calls f with a zero of the unsigned type that is `width` bytes wide.
template <class F>
ORDO_FUNCTION void with_word(int64_t width, const F& f) {
  if (width == 4) {
    f(uint32_t{});
  } else if (width == 8) {
    f(uint64_t{});
  } else if (width == 2) {
    f(uint16_t{});
  } else {
    f(uint8_t{});
  }
}

// A position as it is stored. It is widened first, since the last of 2^32 would wrap round.
template <class Word, class Position>
ORDO_FUNCTION Word from_base(int base, Position position) {
  return static_cast<Word>(static_cast<Word>(position) + static_cast<Word>(base));
}

ORDO_FUNCTION void store_index(const Strided& indices, int64_t row, int64_t column, int64_t index) {
  char* const address = indices.at(row, column);
  with_word(indices.width,
            [&](auto zero) { store(address, from_base<decltype(zero)>(indices.base, index)); });
}

}  // namespace ordo::ORDO_DETAIL
