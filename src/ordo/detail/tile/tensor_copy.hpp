// Copies of Views of any rank and layout.
#pragma once

#include <ordo/detail/layout/segments.hpp>
#include <ordo/detail/layout/tensor.hpp>
#include <ordo/detail/tile/flat.hpp>

namespace ordo::ORDO_DETAIL {

// Copies a batch of a tensor's rows to a dense array, or back. A sort along an axis uses this to
// present the tensor to the kernels for rows.
struct TensorCopyKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  FlatItems items;
  Tensor tensor;
  int64_t first_row;
  Strided dense;
  bool is_back;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    items.for_threads_of(team, [&](const FlatItems::Place* places, int count) {
      char* from[FlatItems::each];
      char* to[FlatItems::each];
      ORDO_UNROLL
      for (int j = 0; j < FlatItems::each; ++j) {
        char* const original =
            tensor.row(first_row + places[j].row) + places[j].column * tensor.along.stride;
        char* const copy = dense.at(places[j].row, places[j].column);
        from[j] = is_back ? copy : original;
        to[j] = j >= count ? nullptr : is_back ? original : copy;
      }
      FlatItems::copy(
          tensor.width, tensor.word_bytes, [&](int j) { return from[j]; },
          [&](int j) { return to[j]; });
    });
  }
};

// Copies an array to another of the same extents. With segments, it copies only what they cover of
// the first dimension.
struct ArrayCopyKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  Tensor from;
  Tensor to;
  Segmented segmented;
  FlatItems items;

  ArrayCopyKernel(const Array& input, const Array& output, const Segmented& segments)
      : segmented(segments) {
    std::vector<Tensor> both{tensor_of(output, 0), tensor_of(input, 0)};
    fold_dimensions(both);
    to = both[0];
    from = both[1];
    items = {to.rows(), to.along.extent, to.count > 0 && to.others[0].stride < to.along.stride};
  }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Extent covered = segmented.segments == 0 ? Extent{0, items.length}
                                                   : Extent{segmented.offsets[0],
                                                            segmented.offsets[segmented.segments]};
    items.for_threads_of(team, [&](const FlatItems::Place* places, int count) {
      const auto address = [&](const Tensor& tensor, int j) {
        return tensor.row(places[j].row) + places[j].column * tensor.along.stride;
      };
      FlatItems::copy(
          to.width, to.word_bytes, [&](int j) { return address(from, j); },
          [&](int j) {
            const bool is_covered =
                places[j].column >= covered.begin && places[j].column < covered.end;
            return j < count && is_covered ? address(to, j) : nullptr;
          });
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
