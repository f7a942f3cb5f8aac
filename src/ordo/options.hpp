// The options that follow a call's Views, in any order. Workspace has its own header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ordo/detail/backend/architectures.hpp>
#include <ostream>
#include <type_traits>

namespace ordo {

/// Equal keys keep their input order in both directions, and NaNs come last in both.
enum class Direction { ascending, descending };

inline constexpr Direction ascending = Direction::ascending;
inline constexpr Direction descending = Direction::descending;

ORDO_HOST_INLINE constexpr Direction reversed(Direction direction) {
  return direction == ascending ? descending : ascending;
}

/// Says that the keys are non-negative integers below 2^bits. Other keys get an unspecified order,
/// and none is lost.
struct KeyBits {
  int bits = 64;
};

/// The number of the first item, 0 or 1, in all of a call's indices, offsets, cell ids and
/// positions, read or written. Counts, and the padding of top_k_segments, do not depend on it.
struct IndexBase {
  int base = 0;
};

/// Sorts along this dimension of Views of any rank, in place of the last.
struct Axis {
  int dimension = 0;
};

namespace ORDO_DETAIL {
template <class Projection>
struct By {
  Projection projection;
};

template <class Operation>
struct Combine {
  Operation operation;
};
}  // namespace ORDO_DETAIL

inline namespace ORDO_ISA {
/// Orders keys by projection(key), which a comparator is then given. It must be callable where the
/// sort runs, and may be called any number of times for a key.
ORDO_NO_SPACE_CHECK
template <class Projection>
ORDO_ANYWHERE detail::By<std::decay_t<Projection>> by(const Projection& projection) {
  return {projection};
}

/// Takes the place of addition in reduce_by_key. operation(earlier, later) must be associative. It
/// need not commute, or have an identity.
template <class Operation>
detail::Combine<std::decay_t<Operation>> combine(const Operation& operation) {
  return {operation};
}
}  // namespace ORDO_ISA

enum class Algorithm { automatic, bitonic, merge, radix };

ORDO_HOST_INLINE std::ostream& operator<<(std::ostream& out, Algorithm algorithm) {
  switch (algorithm) {
    case Algorithm::automatic:
      return out << "automatic";
    case Algorithm::bitonic:
      return out << "bitonic";
    case Algorithm::merge:
      return out << "merge";
    case Algorithm::radix:
      return out << "radix";
  }
  return out << static_cast<int>(algorithm);
}

/// How to sort. No member changes the result.
struct Policy {
  /// A forced algorithm that cannot do the job is refused with ordo::Error.
  Algorithm algorithm = Algorithm::automatic;
  /// Bytes of team scratch that a kernel may use, clamped to the device's. 0 is allowed.
  std::size_t scratch_limit = SIZE_MAX;
  /// Hints, rounded to a compiled shape that fits. 0 leaves the choice to Ordo.
  int team_size = 0;
  int keys_per_lane = 0;
  /// Set by ordo::load_policy. It can be copied to another Policy, and its members are private.
  detail_shared::Tuning tuning{};
};

}  // namespace ordo
