// A View of any rank with its type erased, seen as a set of rows along one axis. There is one row
// for each combination of indices in the other dimensions.
#pragma once

#include <algorithm>
#include <ordo/detail/layout/array.hpp>
#include <vector>

namespace ordo::ORDO_DETAIL {

struct Dimension {
  int64_t extent = 1;
  int64_t stride = 0;  // in bytes
};

struct Tensor {
  char* data = nullptr;
  int width = 0;
  int word_bytes = 0;
  Dimension along;  // the axis
  int count = 0;    // of the other dimensions
  Dimension others[most_rank - 1] = {};

  // The address of a row's first item. Rows are numbered with others[0] varying fastest.
  ORDO_FUNCTION char* row(int64_t index) const {
    char* address = data;
    for (int d = 0; d + 1 < count; ++d) {
      const int64_t rest = index / others[d].extent;
      address += (index - rest * others[d].extent) * others[d].stride;
      index = rest;
    }
    return count == 0 ? address : address + index * others[count - 1].stride;
  }

  int64_t rows() const {
    int64_t product = 1;
    for (int d = 0; d < count; ++d) product *= others[d].extent;
    return product;
  }
};

inline Tensor tensor_of(const Array& array, int axis) {
  Tensor tensor{array.data, array.width, array.word_bytes, {}};
  for (int d = 0; d < array.rank; ++d)
    (d == axis ? tensor.along : tensor.others[tensor.count++]) = {array.extents[d],
                                                                  array.strides[d]};
  return tensor;
}

// Simplifies tensors of equal extents, so that finding a row takes fewer divisions. It drops other
// dimensions of extent 1, orders the rest by the first tensor's strides, and joins neighbours that
// are contiguous in every tensor. A row number still means the same row in all of them.
inline void fold_dimensions(std::vector<Tensor>& tensors) {
  const Tensor first = tensors.front();
  int order[most_rank] = {};
  int count = 0;
  for (int d = 0; d < first.count; ++d) {
    if (first.others[d].extent == 1) continue;
    int place = count++;
    for (; place > 0 && first.others[order[place - 1]].stride > first.others[d].stride; --place)
      order[place] = order[place - 1];
    order[place] = d;
  }
  const std::vector<Tensor> given = tensors;
  for (Tensor& tensor : tensors) tensor.count = 0;
  for (int i = 0; i < count; ++i) {
    const bool continues =
        i > 0 && std::all_of(given.begin(), given.end(), [&](const Tensor& tensor) {
          const Dimension& inner = tensor.others[order[i - 1]];
          return tensor.others[order[i]].stride == inner.extent * inner.stride;
        });
    for (size_t t = 0; t < tensors.size(); ++t) {
      Tensor& tensor = tensors[t];
      if (continues) {
        tensor.others[tensor.count - 1].extent *= given[t].others[order[i]].extent;
      } else {
        tensor.others[tensor.count++] = given[t].others[order[i]];
      }
    }
  }
}

}  // namespace ordo::ORDO_DETAIL
