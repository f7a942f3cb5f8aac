// Arrays and indices for the tests of the calls that move rows.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>

#include "support/typed.hpp"

namespace ordo::test {

using Extents = std::vector<size_t>;

struct Colour {
  unsigned char red, green, blue;
};

struct Particle {
  double position[3];
  float charge;
  int kind;
};

inline Extents right_strides(const Extents& extents) {
  Extents strides(extents.size(), 1);
  for (size_t d = extents.size() - 1; d > 0; --d) strides[d - 1] = strides[d] * extents[d];
  return strides;
}

// With a gap after each dimension, so that none continues another.
inline Extents gapped_left_strides(const Extents& extents) {
  Extents strides(extents.size(), 1);
  for (size_t d = 1; d < extents.size(); ++d) strides[d] = strides[d - 1] * extents[d - 1] + 1;
  return strides;
}

inline Kokkos::LayoutStride layout_of(const Extents& extents, const Extents& strides) {
  Kokkos::LayoutStride layout;
  for (size_t d = 0; d < extents.size(); ++d) {
    layout.dimension[d] = extents[d];
    layout.stride[d] = strides[d];
  }
  return layout;
}

// The offset of each item of a row.
inline Extents row_offsets(const Extents& extents, const Extents& strides) {
  Extents offsets{0};
  for (size_t d = 1; d < extents.size(); ++d) {
    Extents wider;
    for (const size_t offset : offsets) {
      for (size_t j = 0; j < extents[d]; ++j) wider.push_back(offset + j * strides[d]);
    }
    offsets = wider;
  }
  return offsets;
}

// A View over random bytes, all of which are checked, its gaps included.
template <class Data, class Strides = Kokkos::LayoutStride>
class Tensor {
 public:
  using Items = Kokkos::View<Data, Strides, Kokkos::MemoryUnmanaged>;

  explicit Tensor(const Strides& layout) {
    const Items shape(nullptr, layout);
    for (size_t d = 0; d < static_cast<size_t>(Items::rank); ++d) {
      extents_.push_back(shape.extent(d));
      strides_.push_back(shape.stride(d) * sizeof(Item));
    }
    offsets_ = row_offsets(extents_, strides_);
    expected_.resize(offsets_.empty() ? 0 : extents_[0] * strides_[0] + offsets_.back() + 64);
    static std::minstd_rand random;
    for (char& byte : expected_) byte = static_cast<char>(random() >> 8);
    bytes_.emplace(expected_);
    view = Items(reinterpret_cast<Item*>(bytes_->data()), layout);
  }

  // Whether row i is now what row indices[i] was.
  testing::AssertionResult follows(const std::vector<int>& indices) {
    return follows(indices, Tensor(*this));
  }

  // The same, for the rows of another array.
  template <class OtherStrides>
  testing::AssertionResult follows(const std::vector<int>& indices,
                                   const Tensor<Data, OtherStrides>& old) {
    for (size_t i = 0; i < indices.size(); ++i) {
      for (size_t j = 0; j < offsets_.size(); ++j) {
        std::memcpy(&expected_[i * strides_[0] + offsets_[j]],
                    &old.expected_[indices[i] * old.strides_[0] + old.offsets_[j]], sizeof(Item));
      }
    }
    return bytes_->holds(expected_);
  }

  Items view;

 private:
  template <class, class>
  friend class Tensor;
  using Item = typename Items::value_type;

  Extents extents_;
  Extents strides_;
  Extents offsets_;
  std::vector<char> expected_;
  std::optional<GuardedArray<char>> bytes_;
};

inline std::vector<int> shuffled(int count, unsigned seed = 1) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  std::shuffle(indices.begin(), indices.end(), std::mt19937(seed));
  return indices;
}

inline std::vector<int> drawn(int count, int end) {
  std::vector<int> indices(count);
  std::mt19937 random(count);
  for (int& index : indices) index = static_cast<int>(random() % end);
  return indices;
}

}  // namespace ordo::test
