// A View with its type erased: what the layers below the public calls know of an argument.
//
// It is plain data in `detail_shared`, because it crosses into the precompiled library, which may
// be built for another instruction set than its caller.
#pragma once

#include <ordo/detail/layout/integers.hpp>
#include <vector>

namespace ordo::detail_shared {

// The highest rank that Kokkos allows.
inline constexpr int most_rank = 8;

// What an array means to the code that calls share. `other` is for the arrays that only their own
// call knows. A merge's second input, and a search's queries, are `more_keys`. A `returned_count`
// is an integer of the caller's, on the host.
// clang-format off
enum class Role {
  keys, values, top_keys, indices, offsets, more_keys, more_values, out_keys, out_values,
  out_offsets, count, returned_count, other
};
// clang-format on

enum class Access { read, write, read_write };

struct Array {
  const char* name;  // of the call's parameter
  int part;          // its number among that parameter's Views, or -1 if it is the only one
  Role role;
  Access access;
  char* data;
  int width;       // the bytes of an item
  int word_bytes;  // an item is moved in words of this size
  bool is_signed;
  int rank;
  int64_t extents[most_rank];
  int64_t strides[most_rank];  // in bytes
  uint64_t infinity = 0;       // its bits, if the items are floats that have a codec
  int base = 0;                // as in Strided
};

}  // namespace ordo::detail_shared

namespace ordo::ORDO_DETAIL {

using detail_shared::Access;
using detail_shared::Array;
using detail_shared::most_rank;
using detail_shared::Role;

// The standard allocator under a name of this namespace. With it, a vector of a shared type is not
// itself shared between instruction sets.
template <class Item>
struct OwnAllocator {
  using value_type = Item;

  static Item* allocate(size_t count) { return std::allocator<Item>().allocate(count); }
  static void deallocate(Item* items, size_t count) {
    std::allocator<Item>().deallocate(items, count);
  }
  bool operator==(OwnAllocator /*other*/) const { return true; }
  bool operator!=(OwnAllocator /*other*/) const { return false; }
};

using ArrayList = std::vector<Array, OwnAllocator<Array>>;

inline bool is_written(const Array& array) { return array.access != Access::read; }

// The number of its items.
ORDO_OUT_OF_LINE inline int64_t size_of(const Array& array) {
  int64_t items = 1;
  for (int d = 0; d < array.rank; ++d) items *= array.extents[d];
  return items;
}

// The functions below take arrays of rank 1 or 2. An array of rank 1 is one row.
inline int64_t row_count(const Array& array) { return array.rank == 1 ? 1 : array.extents[0]; }
inline int64_t row_length(const Array& array) { return array.extents[array.rank - 1]; }

inline Strided rows_of(const Array& array) {
  return {array.data, array.rank == 1 ? 0 : array.strides[0], array.strides[array.rank - 1],
          array.width, array.base};
}

inline Integers integers_of(const Array& array) { return {rows_of(array), array.is_signed}; }

// Unsigned integers that a Work keeps in its workspace, as an argument of one of its steps.
inline Array array_of_row(const char* name, Role role, const Strided& row, int64_t length) {
  return {name, -1,    role, Access::read_write, row.data,   row.width,
          4,    false, 1,    {length},           {row.width}};
}

// Points an array at other rows. It keeps its name and its role.
inline void redirect(Array& array, const Strided& rows, int64_t count, int64_t length) {
  array.data = rows.data;
  array.width = rows.width;
  array.rank = 2;
  array.extents[0] = count;
  array.extents[1] = length;
  array.strides[0] = rows.row_stride;
  array.strides[1] = rows.column_stride;
}

}  // namespace ordo::ORDO_DETAIL
