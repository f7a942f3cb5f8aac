// Cases of ragged segments.
#pragma once

#include "support/check.hpp"

namespace ordo::test {

using Lengths = std::vector<int64_t>;

constexpr Signature ragged(Operation operation, Type key, Type carried = {}, Type offsets = i32) {
  return {operation, key, carried, Form::segments, offsets};
}

// The only signature that every backend with segments has.
inline constexpr Signature ragged_by_key = ragged(Operation::by_key, f32, f64);

// Keys that belong to no segment.
struct Outside {
  int64_t before = 0;
  int64_t after = 0;
};

Case make_segments(const Signature& signature, const Lengths& lengths,
                   Distribution distribution = Distribution::random,
                   Direction direction = ascending, Outside outside = {});

// `count` segments whose lengths are the pattern's, over and over.
Lengths repeated_lengths(const Lengths& pattern, int64_t count);

// Lengths on both sides of each at which the plan for so many keys changes, up to `longest`.
// Those are where a segment passes to another kernel, or needs another round of merging.
Lengths lengths_at_classes(Backend& backend, const Signature& signature, const Policy& policy,
                           int64_t longest);

// As call_without_data.
Call segments_without_data(const Signature& signature, int64_t segments, int64_t keys,
                           const Policy& policy = {});

}  // namespace ordo::test
