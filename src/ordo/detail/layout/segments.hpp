// The two ways to mark out ranges of keys that are sorted independently:
//
//   Segments    Ordo's own: whole rows, runs of one length, or the buckets of a partition pass
//   Segmented   the caller's, which the offsets of a segmented sort give
#pragma once

#include <ordo/detail/layout/integers.hpp>
#include <ordo/detail/layout/job.hpp>
#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

struct Segment {
  int64_t row;
  uint32_t begin;
  uint32_t length;
  int64_t first_index = 0;  // added to the positions that are written
};

// Cuts every row into `per_row` runs of one length, but for the last. They are numbered row by row.
// Runs and buckets hold hundreds of keys on average, so there are fewer than 2^32 of them.
struct EqualRuns {
  uint32_t per_row;
  uint32_t row_length;
  uint32_t run_length;

  ORDO_FUNCTION Segment operator[](int64_t index) const {
    if (per_row == 1) return {index, 0, row_length};
    return in_row(static_cast<uint32_t>(index) / per_row, static_cast<uint32_t>(index));
  }

  ORDO_FUNCTION Segment in_row(uint32_t row, uint32_t index) const {
    const uint32_t first = (index - row * per_row) * run_length;
    return {row, first, smaller(run_length, row_length - first)};
  }
};

// Every row has `per_row` segments, which cover it. They are numbered row by row.
struct Segments {
  // For each row, the column where each of its segments ends. Null for runs of one length.
  const uint32_t* ends;
  uint32_t per_row;
  uint32_t row_length;
  uint32_t run_length = 0;

  static Segments whole_rows(int64_t length) { return runs(length, length); }

  static Segments runs(int64_t length, int64_t run) {
    return {nullptr, static_cast<uint32_t>((length + run - 1) / run), static_cast<uint32_t>(length),
            static_cast<uint32_t>(run)};
  }

  ORDO_FUNCTION bool are_whole_rows() const { return per_row == 1 && ends == nullptr; }
  ORDO_FUNCTION EqualRuns as_runs() const { return {per_row, row_length, run_length}; }

  ORDO_FUNCTION Segment operator[](int64_t index) const {
    if (are_whole_rows()) return {index, 0, row_length};
    const uint32_t row = static_cast<uint32_t>(index) / per_row;
    if (ends == nullptr) return as_runs().in_row(row, static_cast<uint32_t>(index));
    const uint32_t begin = static_cast<uint32_t>(index) == row * per_row ? 0 : ends[index - 1];
    return {row, begin, ends[index] - begin};
  }
};

// Lets a kernel for rows sort a segment. Row r of the result starts at item r of the array's only
// row, so a segment's offset serves as its row number.
inline Strided rows_from_each_item(Strided array) {
  array.row_stride = array.column_stride;
  return array;
}

inline Source rows_from_each_item(const Source& source) {
  return {rows_from_each_item(source.keys), rows_from_each_item(source.positions)};
}

inline Sink rows_from_each_item(const Sink& sink) {
  return {rows_from_each_item(sink.keys), rows_from_each_item(sink.indices),
          rows_from_each_item(sink.values), rows_from_each_item(sink.original_keys),
          rows_from_each_item(sink.original_values)};
}

struct Extent {
  int64_t begin;
  int64_t end;

  ORDO_FUNCTION int64_t length() const { return end - begin; }
};

// As in the CRS format, segment s is the keys from offsets[s] to before offsets[s + 1]. The offsets
// are not trusted, and allows() checks an extent read from them.
struct Segmented {
  Integers offsets;
  int64_t segments = 0;
  int64_t keys = 0;
  int64_t longest = 0;  // the greatest segment length that the type of the indices allows

  ORDO_FUNCTION Extent operator[](int64_t segment) const {
    return {offsets[segment], offsets[segment + 1]};
  }

  // The segment that holds the key at this index, or an empty extent there if none does.
  ORDO_FUNCTION Extent around(int64_t key) const {
    const int64_t low =
        partition_point(0, segments + 1, [&](int64_t i) { return offsets[i] <= key; });
    return low == 0 || low > segments ? Extent{key, key} : (*this)[low - 1];
  }

  ORDO_FUNCTION bool allows(const Extent& extent) const {
    return extent.begin >= 0 && extent.begin <= extent.end && extent.end <= keys &&
           extent.length() <= longest;
  }
};

}  // namespace ordo::ORDO_DETAIL
