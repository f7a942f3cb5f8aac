// A call with its types erased. api/ makes a Description, and the engine checks, plans and runs it.
//
// Like Array, it is plain data in `detail_shared`, so that it can cross into the precompiled
// library.
#pragma once

#include <ordo/detail/backend/storage.hpp>
#include <ordo/detail/layout/array.hpp>
#include <ordo/options.hpp>

namespace ordo::detail_shared {

struct Description {
  const char* name;     // of the public call, for messages
  const Array* arrays;  // the keys come first
  int count;
  int axis;
  Direction direction;
  Policy policy;
  int key_bits;
  Storage* workspace;  // null if the caller gave none
  bool waits = false;  // it may wait for the device, and so throws where a kernel would abort
  int index_base = 0;  // the arrays of integers have it too
  int serial_sum = 0;  // a run of up to this many values is summed in order (tile/run_sums.hpp)

  ORDO_HOST_INLINE const Array* begin() const { return arrays; }
  ORDO_HOST_INLINE const Array* end() const { return arrays + count; }
};

// How far a call goes. All modes check the arguments. To check the data, such as offsets, takes a
// wait for the device, so a call that is only queued on a GPU leaves that to its kernels.
enum class Mode {
  check,
  plan,
  queue,            // the caller gave an instance
  check_and_queue,  // the same, but the data is checked on any device
  block             // the caller gave none: fence, check the data, run, and fence
};

// Grows a workspace, whose memory space only the caller's file knows.
template <class Space>
using Grow = void (*)(Storage&, const Space&, std::size_t);

}  // namespace ordo::detail_shared

namespace ordo::ORDO_DETAIL {

using detail_shared::Description;
using detail_shared::Grow;
using detail_shared::Mode;

// The first array in a role, or null.
inline const Array* find(const Description& call, Role role) {
  for (const Array& array : call) {
    if (array.role == role) return &array;
  }
  return nullptr;
}

// How many arrays have a role. They follow each other.
inline int count_of(const Description& call, Role role) {
  int count = 0;
  for (const Array& array : call) count += array.role == role ? 1 : 0;
  return count;
}

// The rows of the first array in a role, which do not exist if there is none.
inline Strided rows_of(const Description& call, Role role) {
  const Array* const array = find(call, role);
  return array == nullptr ? Strided{} : rows_of(*array);
}

// The greatest number that an array of integers can hold. With a base of 1, it stands for one less.
inline uint64_t greatest_item(const Array& array) {
  return ~uint64_t{0} >> (64 - 8 * array.width + (array.is_signed ? 1 : 0));
}

// The most keys that an array of indices can number.
inline int64_t most_counted(const Array& indices) {
  return indices.width == 8 ? INT64_MAX
                            : static_cast<int64_t>(greatest_item(indices)) + 1 - indices.base;
}

}  // namespace ordo::ORDO_DETAIL
